module.exports = {
  roots: ['<rootDir>/test', '<rootDir>/packages'],
  testMatch: ['<rootDir>/test/**/*.test.ts'],
  testPathIgnorePatterns: ['<rootDir>/test/system/'],
  moduleNameMapper: { '^@residuum/([^/]+)$': '<rootDir>/packages/$1/src/index.ts' },
  transformIgnorePatterns: ['/node_modules/', '/dist/'],
  testTimeout: 120_000,
};
