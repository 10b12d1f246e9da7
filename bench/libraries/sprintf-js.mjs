import { sprintf } from 'sprintf-js';

export const input = (size) =>
  Array.from({ length: size }, (_, i) => ({ level: i % 3 ? 'info' : 'warn', code: i % 600, path: `/p/${i}` }));

export const run = (events) =>
  events.map(({ level, code, path }) => /* @specialize */ sprintf('[%s] %03d %s', level, code, path));

export const buildsText = true;
