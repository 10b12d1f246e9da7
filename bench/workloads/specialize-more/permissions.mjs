// Access control with inherited roles. The policy and the action are static; the user and the document are not.
class Policy {
  constructor(roles) {
    this.roles = roles;
  }
  grantsOf(role) {
    const { inherits = [], grants } = this.roles[role];
    return [...grants, ...inherits.flatMap((parent) => this.grantsOf(parent))];
  }
}

const covers = (pattern, action) => pattern === action || (pattern.endsWith('*') && action.startsWith(pattern.slice(0, -1)));

/* @specialize roles, action */
function can(roles, action, user, document) {
  const policy = new Policy(roles);
  const role = user.role;
  for (const name of Object.keys(roles)) {
    if (name !== role) continue;
    return policy.grantsOf(name).some((grant) => covers(grant.action, action) && (grant.if?.(user, document) ?? true));
  }
  return false;
}

const ROLES = {
  guest: { grants: [{ action: 'post:read', if: (user, post) => post.published === true }] },
  author: { inherits: ['guest'], grants: [{ action: 'post:*', if: (user, post) => post.owner === user.id }] },
  editor: { inherits: ['author'], grants: [{ action: 'post:read' }, { action: 'post:edit', if: (user, post) => !post.locked }] },
  admin: { grants: [{ action: '*' }] },
};

export const input = (size) =>
  Array.from({ length: size }, (_, i) => ({
    user: { id: i % 7, role: ['guest', 'author', 'editor', 'author', 'admin', 'banned'][i % 6] },
    post: { owner: i % 5, published: i % 4 > 0, locked: i % 9 === 2 },
  }));
export function run(requests) {
  let reads = 0;
  let edits = 0;
  for (const { user, post } of requests) {
    if (can(ROLES, 'post:read', user, post)) reads++;
    if (can(ROLES, 'post:edit', user, post)) edits++;
  }
  return [reads, edits];
}
