// A document filter in the style of MongoDB: operators in a table, and nested $and, $or and $not.
const OPERATORS = {
  $eq: (value, operand) => value === operand,
  $ne: (value, operand) => value !== operand,
  $gte: (value, operand) => value >= operand,
  $lt: (value, operand) => value < operand,
  $in: (value, operand) => operand.includes(value),
};

function satisfies(value, condition) {
  if (typeof condition !== 'object' || condition === null) return value === condition;
  return Object.entries(condition).every(([operator, operand]) => OPERATORS[operator](value, operand));
}

/* @specialize query */
function matches(query, document) {
  return Object.entries(query).every(([key, condition]) => {
    if (key === '$and') return condition.every((part) => matches(part, document));
    if (key === '$or') return condition.some((part) => matches(part, document));
    if (key === '$not') return !matches(condition, document);
    return satisfies(document[key], condition);
  });
}

const ON_OFFER = {
  stock: { $gte: 1 },
  $or: [{ category: { $in: ['books', 'music'] }, price: { $gte: 5, $lt: 30 } }, { featured: true }],
  $not: { status: 'hidden' },
};

export const input = (size) =>
  Array.from({ length: size }, (_, i) => ({
    stock: i % 6,
    category: ['books', 'tools', 'music', 'toys'][i % 4],
    price: (i * 7) % 45,
    featured: i % 11 === 0,
    status: i % 13 ? 'listed' : 'hidden',
  }));
export function run(products) {
  let found = 0;
  for (const product of products) if (matches(ON_OFFER, product)) found++;
  return found;
}
