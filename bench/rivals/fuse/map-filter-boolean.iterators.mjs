const label = (user) => (user.active ? user.name : null);
export const run = (users) => users.values().map(label).filter(Boolean).toArray();
