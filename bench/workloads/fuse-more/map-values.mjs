// The values of a Map in a method, read by a for-of loop, with `this` in a callback.
class Stock {
  constructor(items, minimum) {
    this.items = items;
    this.minimum = minimum;
  }
  palletsToOrder() {
    let pallets = 0;
    for (const missing of [...this.items.values()].map((item) => this.minimum - item.count).filter((gap) => gap > 0)) {
      pallets += Math.ceil(missing / 8);
    }
    return pallets;
  }
}

export const run = (items) => new Stock(items, 30).palletsToOrder();

export const input = (size) => new Map(Array.from({ length: size }, (_, i) => [`sku-${i}`, { count: (i * 11) % 60 }]));
