const line = {
  type: 'object',
  required: ['sku', 'count'],
  properties: { sku: { type: 'string', minLength: 3 }, count: { type: 'number', minimum: 1 } },
};

export const ORDER = {
  type: 'object',
  required: ['id', 'status', 'lines'],
  properties: {
    id: { type: 'number', minimum: 1 },
    status: { type: 'string', enum: ['open', 'paid', 'sent'] },
    gift: { type: 'boolean' },
    lines: { type: 'array', items: line },
  },
};
