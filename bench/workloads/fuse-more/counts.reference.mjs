export function run(tasks) {
  let done = 0, overdue = 0, long = 0;
  for (let i = 0; i < tasks.length; i++) if (tasks[i].done) done++;
  for (let i = 0; i < tasks.length; i++) {
    const task = tasks[i];
    if (!task.done && task.due < 50) overdue++;
  }
  for (let i = 0; i < tasks.length; i++) if (tasks[i].minutes / 60 > 2) long++;
  return { done, overdue, long };
}
