export const run = ({ before, after }) =>
  [before, after]
    .values()
    .flatMap((part) => part)
    .drop(1)
    .map((x) => x + 1)
    .some((x) => x > 2000);
