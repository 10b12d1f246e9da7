function canRead(user, post) {
  const role = user.role;
  if (role === 'guest') return post.published === true;
  if (role === 'author') return post.owner === user.id || post.published === true;
  return role === 'editor' || role === 'admin';
}
function canEdit(user, post) {
  const role = user.role;
  if (role === 'author') return post.owner === user.id;
  if (role === 'editor') return !post.locked || post.owner === user.id;
  return role === 'admin';
}
export function run(requests) {
  let reads = 0;
  let edits = 0;
  for (const { user, post } of requests) {
    if (canRead(user, post)) reads++;
    if (canEdit(user, post)) edits++;
  }
  return [reads, edits];
}
