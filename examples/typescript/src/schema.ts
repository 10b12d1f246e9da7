export const orderSchema = {
  customer: { type: 'string', minLength: 2 },
  discount: { type: 'number', min: 0 },
  lines: { type: 'array' },
} as const;
