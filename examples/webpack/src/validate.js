/* @specialize schema */
function validate(schema, value) {
  if (schema.oneOf) return schema.oneOf.includes(value);
  if (schema.each) return Array.isArray(value) && value.every((item) => validate(schema.each, item));
  if (schema.fields) {
    if (typeof value !== 'object' || value === null) return false;
    return Object.entries(schema.fields).every(([name, field]) => validate(field, value[name]));
  }
  return typeof value === schema.type && (schema.min === undefined || value >= schema.min);
}

const ORDER = {
  fields: {
    id: { type: 'number', min: 1 },
    status: { oneOf: ['open', 'paid', 'refunded'] },
    lines: { each: { fields: { price: { type: 'number', min: 0 }, count: { type: 'number', min: 1 } } } },
  },
};

export const isOrder = (value) => validate(ORDER, value);
