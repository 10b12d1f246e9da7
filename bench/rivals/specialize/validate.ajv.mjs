import Ajv from 'ajv';
import { ORDER } from './order-schema.mjs';

const validate = new Ajv().compile(ORDER);

export function run(orders) {
  let valid = 0;
  for (const order of orders) if (validate(order)) valid++;
  return valid;
}
