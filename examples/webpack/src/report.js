import { isOrder } from './validate.js';

/* @specialize path */
function get(object, path, fallback) {
  return path.split('.').reduce((value, key) => value?.[key], object) ?? fallback;
}

const totalOf = (order) => order.lines.map(({ price, count }) => price * count).reduce((sum, cost) => sum + cost, 0);

/** Sums up one day's messages from the shop, some of which are malformed. */
export function summarize(messages) {
  const orders = messages.filter(isOrder);
  const revenue = new Map();
  orders
    .filter((order) => order.status === 'paid')
    .forEach((order) => {
      const country = get(order, 'customer.address.country', 'unknown');
      revenue.set(country, (revenue.get(country) ?? 0) + totalOf(order));
    });
  return {
    rejected: messages.length - orders.length,
    refunded: orders.filter((order) => order.status === 'refunded').length,
    revenue,
  };
}

export const format = ({ rejected, refunded, revenue }) =>
  `${rejected} rejected, ${refunded} refunded; ` +
  [...revenue].map(([country, cents]) => `${country} €${(cents / 100).toFixed(2)}`).join(', ');
