import { orderSchema } from './schema';
import { validate } from './validate';

export enum Verdict {
  Accepted = 'accepted',
  Rejected = 'rejected',
}

export type Order = { customer: string; discount: number; lines: { price: number; quantity: number }[] };

export function checkout(order: Order): string {
  const problems = validate(orderSchema, order);
  if (problems.length > 0) return `${Verdict.Rejected}: ${problems.join(', ')}`;
  const total = order.lines
    .filter((line) => line.quantity > 0)
    .map((line) => line.price * line.quantity)
    .reduce((sum, amount) => sum + amount, 0);
  return `${Verdict.Accepted}: ${order.customer} pays ${total - order.discount}`;
}
