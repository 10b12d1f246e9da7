import { setTimeout as delay } from 'node:timers/promises';

export const DELAYS = [60, 100, 80];

/* @concurrent */
export async function run() {
  const user = await delay(DELAYS[0], 'user');
  const orders = await delay(DELAYS[1], 'orders');
  const offers = await delay(DELAYS[2], 'offers');
  return [user, orders, offers];
}
