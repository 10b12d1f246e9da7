class Stock {
  constructor(items, minimum) {
    this.items = items;
    this.minimum = minimum;
  }
  palletsToOrder() {
    let pallets = 0;
    for (const item of this.items.values()) {
      const missing = this.minimum - item.count;
      if (missing > 0) pallets += Math.ceil(missing / 8);
    }
    return pallets;
  }
}
export const run = (items) => new Stock(items, 30).palletsToOrder();
