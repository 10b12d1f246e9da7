const STATUSES = ['paid', 'open', 'paid', 'paid', 'refunded', 'paid', 'lost'];
const COUNTRIES = ['SE', 'DE', 'FR', 'PT'];

/** Stands in for the shop's message queue. */
export const messagesOf = (day) =>
  Array.from({ length: 5000 }, (_, index) => {
    const id = day * 5000 + index + 1;
    return {
      id,
      status: STATUSES[id % STATUSES.length],
      customer: id % 11 === 0 ? null : { address: { country: COUNTRIES[id % COUNTRIES.length] } },
      lines: Array.from({ length: 1 + (id % 3) }, (_, line) => ({
        price: 199 + ((id * 37 + line) % 4000),
        count: (id + line) % 23,
      })),
    };
  });
