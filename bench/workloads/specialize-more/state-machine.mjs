// A state machine given as a list of transitions with guards. The state and the event arrive at run time.
/* @specialize machine */
function next(machine, state, event) {
  for (const { from, on, when, to } of machine.transitions) {
    if (from !== '*' && from !== state) continue;
    if (on === event.type && (!when || when(event))) return to;
  }
  return state;
}

const CHECKOUT = {
  transitions: [
    { from: 'browsing', on: 'add', to: 'cart' },
    { from: 'cart', on: 'pay', when: (event) => event.amount > 100, to: 'review' },
    { from: 'cart', on: 'pay', to: 'paid' },
    { from: 'review', on: 'approve', to: 'paid' },
    { from: 'paid', on: 'ship', to: 'shipped' },
    { from: 'shipped', on: 'add', to: 'cart' },
    { from: '*', on: 'cancel', to: 'browsing' },
  ],
};

const TYPES = ['add', 'pay', 'approve', 'ship', 'add', 'pay', 'ship', 'cancel', 'approve'];
export const input = (size) => Array.from({ length: size }, (_, i) => ({ type: TYPES[(i + (i >> 4)) % 9], amount: (i * 37) % 160 }));
export function run(events) {
  let state = 'browsing';
  let shipped = 0;
  for (const event of events) {
    state = next(CHECKOUT, state, event);
    if (state === 'shipped') shipped++;
  }
  return [state, shipped];
}
