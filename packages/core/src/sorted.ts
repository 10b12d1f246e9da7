/** The index of the first number that is at least `value`, in an ascending list. */
export function firstAtLeast(numbers: readonly number[], value: number): number {
  let low = 0;
  for (let high = numbers.length; low < high;) {
    const middle = (low + high) >> 1;
    if ((numbers[middle] ?? value) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
