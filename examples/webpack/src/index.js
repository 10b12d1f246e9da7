import { format, summarize } from './report.js';
import { messagesOf } from './shop.js';

const DAYS = 200;

let milliseconds = 0;
for (let day = 0; day < DAYS; day++) {
  const messages = messagesOf(day);
  const start = performance.now();
  const summary = summarize(messages);
  milliseconds += performance.now() - start;
  console.log(`day ${day + 1}: ${format(summary)}`);
}
console.error(`${milliseconds} ms in summarize`);
