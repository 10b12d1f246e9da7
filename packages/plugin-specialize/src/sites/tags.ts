import { isCall, literal, locatedAt, t, type Call, type Scopes } from '@residuum/core';
import { templateStrings } from '../evaluate/templates';

export const isTagCall = ({ arguments: [first] }: Call): boolean => !!first && templateStrings.has(first);

/** Gives `work` all the calls of the file, with these tagged templates among them. */
export function withTagsAsCalls<T>(
  tagged: readonly t.TaggedTemplateExpression[],
  scopes: Scopes,
  work: (calls: readonly Call[]) => T,
): T {
  const undos = tagged.map((node) => treatAsCall(node, scopes));
  try {
    return work(scopes.calls.filter(isCall));
  } finally {
    for (const undo of undos) undo();
  }
}

// tag`a${x}b`  →  tag(['a', 'b'], x)
/** Makes a tagged template a call, in place. Gives a way to turn it back, unless the call is rewritten by then. */
function treatAsCall(node: t.TaggedTemplateExpression, scopes: Scopes): () => void {
  const { tag, quasi } = node;
  const strings = locatedAt(
    quasi,
    t.arrayExpression(quasi.quasis.map(({ value }) => literal(value.cooked ?? undefined))),
  );
  templateStrings.set(strings, quasi.quasis);
  const call = become(node, { type: 'CallExpression', callee: tag, arguments: [strings, ...quasi.expressions] });
  for (const argument of call.arguments) scopes.setParent(argument, call);
  return () => {
    if (call.arguments[0] !== strings) return;
    const expressions = call.arguments.slice(1) as t.Expression[];
    become(call, { type: 'TaggedTemplateExpression', tag, quasi: Object.assign(quasi, { expressions }) });
    for (const expression of expressions) scopes.setParent(expression, quasi);
  };
}

function become(node: t.Node, parts: object): t.CallExpression {
  for (const key of ['tag', 'quasi', 'callee', 'arguments']) Reflect.deleteProperty(node, key);
  return Object.assign(node, parts) as t.CallExpression;
}
