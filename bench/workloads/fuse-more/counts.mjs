// Counting with filter and length, three times inside an object literal.
const isOverdue = (task) => !task.done && task.due < 50;

export const run = (tasks) => ({
  done: tasks.filter((task) => task.done).length,
  overdue: tasks.filter(isOverdue).length,
  long: tasks.map((task) => task.minutes / 60).filter((hours) => hours > 2).length,
});

export const input = (size) => Array.from({ length: size }, (_, i) => ({ done: i % 3 === 0, due: (i * 17) % 100, minutes: (i * 29) % 300 }));
