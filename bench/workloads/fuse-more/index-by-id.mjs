// A lookup table of the records that are still there.
export const run = (accounts) => new Map(accounts.filter((account) => !account.closed).map((account) => [account.id, account]));

export const input = (size) => Array.from({ length: size }, (_, i) => ({ id: i * 3, closed: i % 4 === 1, balance: i % 700 }));
