const { join } = require('node:path');

module.exports = ({ optimize = true } = {}) => ({
  mode: 'production',
  target: 'node',
  context: __dirname,
  entry: './src/index.js',
  output: { path: join(__dirname, 'dist'), filename: optimize ? 'optimized.js' : 'plain.js' },
  module: {
    rules: [
      {
        test: /\.js$/,
        // The package around this example is CommonJS.
        type: 'javascript/auto',
        loader: 'babel-loader',
        options: { configFile: false, presets: optimize ? [require.resolve('residuum/babel')] : [] },
      },
    ],
  },
});
