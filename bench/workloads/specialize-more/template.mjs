// A text template with sections and filters, parsed on every call.
const FILTERS = { upper: (text) => text.toUpperCase(), cents: (amount) => Math.round(amount * 100) };

function parse(template) {
  const root = { children: [] };
  const open = [root];
  template.split(/\{\{(.*?)\}\}/).forEach((piece, index) => {
    const { children } = open[open.length - 1];
    if (index % 2 === 0) {
      if (piece) children.push({ type: 'text', text: piece });
    } else if (piece.startsWith('#')) {
      const [type, name] = piece.slice(1).split(' ');
      const section = { type, name, children: [] };
      children.push(section);
      open.push(section);
    } else if (piece.startsWith('/')) {
      open.pop();
    } else {
      const [name, ...filters] = piece.split('|').map((word) => word.trim());
      children.push({ type: 'value', name, filters });
    }
  });
  return root.children;
}

function renderNodes(nodes, data) {
  let text = '';
  for (const node of nodes) {
    switch (node.type) {
      case 'text':
        text += node.text;
        break;
      case 'value':
        text += node.filters.reduce((value, filter) => FILTERS[filter](value), data[node.name]);
        break;
      case 'if':
        if (data[node.name]) text += renderNodes(node.children, data);
        break;
      case 'each':
        for (const item of data[node.name]) text += renderNodes(node.children, item);
        break;
    }
  }
  return text;
}

/* @specialize template */
const render = (template, data) => renderNodes(parse(template), data);

const RECEIPT = 'Dear {{name}},{{#if member}} valued member,{{/if}} you bought:{{#each lines}} {{sku | upper}} at {{price | cents}}c;{{/each}} Thanks.';

export const input = (size) =>
  Array.from({ length: size }, (_, i) => ({
    name: `customer ${i}`,
    member: i % 3 === 0,
    lines: Array.from({ length: 1 + (i % 3) }, (_, j) => ({ sku: `sku-${j}`, price: 1.25 + ((i + j) % 20) })),
  }));
export const run = (orders) => orders.map((order) => render(RECEIPT, order));
export const buildsText = true;
