import build from 'fast-json-stringify';

const record = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });

const serialize = build(
  record({
    id: { type: 'number' },
    name: { type: 'string' },
    admin: { type: 'boolean' },
    home: record({ city: { type: 'string' }, zip: { type: 'number' } }),
    scores: { type: 'array', items: { type: 'number' } },
  }),
);

export const run = (users) => users.map((user) => serialize(user));
