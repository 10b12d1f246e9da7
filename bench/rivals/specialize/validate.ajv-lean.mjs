import Ajv from 'ajv';
import { ORDER } from './order-schema.mjs';

// With these options ajv does the workload's checks and no more: lengths in code units, and any number.
const validate = new Ajv({ unicode: false, strictNumbers: false, logger: false }).compile(ORDER);

export function run(orders) {
  let valid = 0;
  for (const order of orders) if (validate(order)) valid++;
  return valid;
}
