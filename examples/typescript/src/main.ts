import { checkout, type Order } from './checkout';

const samples: Order[] = [
  {
    customer: 'Ada',
    discount: 5,
    lines: [
      { price: 20, quantity: 2 },
      { price: 99, quantity: 0 },
    ],
  },
  { customer: 'B', discount: -1, lines: [] },
];

const orders: Order[] = process.argv[2] ? [JSON.parse(process.argv[2])] : samples;
for (const order of orders) console.log(checkout(order));
