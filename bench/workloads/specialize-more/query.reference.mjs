function isInRange(product) {
  const category = product.category;
  if (category !== 'books' && category !== 'music') return false;
  const price = product.price;
  return price >= 5 && price < 30;
}
const isOnOffer = (product) => product.stock >= 1 && (isInRange(product) || product.featured === true) && product.status !== 'hidden';
export function run(products) {
  let found = 0;
  for (const product of products) if (isOnOffer(product)) found++;
  return found;
}
