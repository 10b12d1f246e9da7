import { t } from './babel';
import { contains } from './walk';

/** Whether one evaluation of `parent` may evaluate `child` many times, or at some later time. */
export function mayRepeat(child: t.Node, parent: t.Node): boolean {
  if (parent.type === 'ForStatement') return parent.init !== child;
  if (t.isForXStatement(parent)) return parent.right !== child;
  return t.isWhile(parent) || t.isFunction(parent) || parent.type === 'ClassBody';
}

/** Whether `child` has been evaluated whenever `parent` goes on to what is written after it, or completes. */
export function alwaysEvaluates(child: t.Node, parent: t.Node): boolean {
  switch (parent.type) {
    case 'IfStatement':
    case 'ConditionalExpression':
    case 'WhileStatement':
      return parent.test === child;
    case 'ForStatement':
      return parent.init === child || parent.test === child;
    case 'LogicalExpression':
      return parent.left === child;
    case 'AssignmentExpression':
      return parent.left === child || !['&&=', '||=', '??='].includes(parent.operator);
    case 'OptionalMemberExpression':
      return parent.object === child;
    case 'OptionalCallExpression':
      return parent.callee === child;
    case 'SwitchStatement':
      return parent.discriminant === child;
    case 'SwitchCase':
      return parent.test !== child;
    case 'TryStatement':
    case 'LabeledStatement':
      return false;
    default:
      return !mayRepeat(child, parent) && !t.isPattern(parent);
  }
}

/** Whether some code awaits or yields on behalf of the function around it. */
export const suspendsItsFunction = (root: t.Node): boolean =>
  contains(
    root,
    (node) => node.type === 'AwaitExpression' || node.type === 'YieldExpression',
    (node) => !t.isFunction(node),
  );
