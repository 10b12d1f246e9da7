// The tests that need more than Node 20: Chromium, the npm registry, git and a newer Node.
module.exports = {
  ...require('../../jest.config'),
  rootDir: '../..',
  testMatch: ['<rootDir>/test/system/*.test.ts'],
  testPathIgnorePatterns: [],
  // Packing may rebuild dist/, which the other tests use.
  maxWorkers: 1,
};
