function next(state, event) {
  switch (state) {
    case 'browsing':
    case 'shipped':
      if (event.type === 'add') return 'cart';
      break;
    case 'cart':
      if (event.type === 'pay' && event.amount > 100) return 'review';
      if (event.type === 'pay') return 'paid';
      break;
    case 'review':
      if (event.type === 'approve') return 'paid';
      break;
    case 'paid':
      if (event.type === 'ship') return 'shipped';
  }
  return event.type === 'cancel' ? 'browsing' : state;
}
export function run(events) {
  let state = 'browsing';
  let shipped = 0;
  for (const event of events) {
    state = next(state, event);
    if (state === 'shipped') shipped++;
  }
  return [state, shipped];
}
