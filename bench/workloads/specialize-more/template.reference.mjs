function renderReceipt(order) {
  let text = 'Dear ' + order.name + ',';
  if (order.member) text += ' valued member,';
  text += ' you bought:';
  for (const line of order.lines) text += ' ' + line.sku.toUpperCase() + ' at ' + Math.round(line.price * 100) + 'c;';
  return text + ' Thanks.';
}
export const run = (orders) => orders.map((order) => renderReceipt(order));
