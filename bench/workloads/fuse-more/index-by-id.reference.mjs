export function run(accounts) {
  const byId = new Map();
  for (let i = 0; i < accounts.length; i++) {
    const account = accounts[i];
    if (!account.closed) byId.set(account.id, account);
  }
  return byId;
}
