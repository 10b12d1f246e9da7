import { isCall, isMember, memberName, t, unwrap, type Call, type Placement, type Unit } from '@residuum/core';
import { isIterated, linkOn } from './links';
import { callbackOf, isStage, mapperOf, type Chain, type Step, type Yield } from './model';
import { mayBeVirtual, readRange, readSource } from './sources';
import { isLiteral, readYields } from './yields';

/** Each level of chains inside `flatMap` is planned several times for the level around it. */
const MOST_INNER_LEVELS = 3;
const OPENERS = new Set(['map', 'filter', 'flatMap', 'flat', 'concat', 'slice']);

function openerObject(node: t.Node): t.Expression | undefined {
  if (!isCall(node) || !isMember(node.callee) || !OPENERS.has(memberName(node.callee) ?? '')) return undefined;
  return node.callee.object.type === 'Super' ? undefined : unwrap(node.callee.object);
}

export class ChainReader {
  /** Links that belong to a chain already read. */
  private readonly taken = new Set<t.Node>();

  constructor(
    private readonly unit: Unit,
    private readonly placement: Placement,
    /** Whether two places are under the same annotations. */
    private readonly agree: (first: t.Node, second: t.Node) => boolean,
  ) {}

  /** The chain whose first link, or whose source, is `call`. */
  startingAt(call: Call): Chain | undefined {
    const object = openerObject(call);
    if (!object) return this.endingWith(call) ?? this.endingOn(call);
    if (this.taken.has(call) || this.continues(object)) return undefined;
    const steps = this.stepsOn(object);
    const [first, second] = steps;
    const isChain = first && (second || isIterated(first.node, this.unit) || mayBeVirtual(object, this.unit));
    return isChain ? this.chainOf(steps) : undefined;
  }

  /** `[...set].some(f)`, whose source is no call. */
  private endingWith({ callee }: Call): Chain | undefined {
    const object = isMember(callee) ? unwrap(callee.object) : undefined;
    return object?.type === 'ArrayExpression' ? this.endingOn(object) : undefined;
  }

  /** `range(n).forEach(f)`, which has no stage. */
  private endingOn(source: t.Expression): Chain | undefined {
    const end = linkOn(source, this.unit);
    return end && !isStage(end) && mayBeVirtual(source, this.unit) ? this.chainOf([end]) : undefined;
  }

  /** Whether `node` is a later link of a chain that starts further in. */
  private continues(node: t.Node): boolean {
    if (!isCall(node) || !isMember(node.callee)) return false;
    const object = unwrap(node.callee.object);
    const link = linkOn(object, this.unit);
    if (!link || !isStage(link) || !linkOn(node, this.unit)) return false;
    return !!openerObject(node) || this.continues(object);
  }

  private stepsOn(object: t.Node): Step[] {
    const steps: Step[] = [];
    let step = linkOn(object, this.unit);
    for (; step; step = isStage(step) ? (linkOn(step.node, this.unit) ?? this.throughConstant(step.node)) : undefined) {
      this.taken.add(step.node);
      steps.push(step);
    }
    // After the last callback, a `sort` or a `concat` has no loop to feed, and the engine's own is faster.
    const last = steps.findLastIndex((one) => callbackOf(one));
    const endsInArray = steps.every(isStage);
    const idle = steps.findIndex(
      ({ kind }, i) => i > last && (kind === 'native' || (kind === 'concat' && endsInArray)),
    );
    if (idle >= 0) steps.length = idle;
    return steps;
  }

  /** `const kept = xs.filter(f); return kept.map(g);` */
  private throughConstant(node: t.Node): Step | undefined {
    const { scopes } = this.unit;
    const declarator = scopes.parentOf(scopes.wrapped(node));
    if (declarator?.type !== 'VariableDeclarator' || node.type !== 'CallExpression') return undefined;
    const [binding, through] = [scopes.bindingOf(declarator.id), scopes.parentOf(declarator)];
    if (binding?.kind !== 'const' || binding.exported || binding.opaque || binding.namedInTypes) return undefined;
    const [use, another] = binding.references;
    if (!use || another || !t.isVariableDeclaration(through) || through.declarations.length > 1) return undefined;
    const host = this.placement.hostOf(use.node);
    if (!host || host !== this.placement.statementAfter(through) || !this.agree(node, use.node)) return undefined;
    const step = linkOn(use.node, this.unit);
    return step && step.node.type.startsWith('Optional') ? undefined : step && { ...step, through };
  }

  private chainOf(links: readonly Step[], level = 0): Chain {
    const source = readSource((links[0] as Step).object, level > 0, this.unit);
    const mapper = mapperOf(source);
    const steps = mapper ? [mapper] : [];
    for (const link of links) {
      const previous = steps.at(-1);
      const flattened = link.kind === 'flat' && previous?.kind === 'map' && previous.name === 'map' && previous;
      const yields = (link.kind === 'flatMap' || flattened) && this.yieldsOf(flattened || link, level);
      if (yields && link.kind === 'flatMap') steps.push({ ...link, yields });
      else if (yields && flattened && isLiteral(yields) && !link.through && links.includes(flattened)) {
        steps[steps.length - 1] = { ...flattened, kind: 'flatMap', node: link.node, yields };
      } else steps.push(link);
    }
    return { source, steps };
  }

  private yieldsOf(step: Step, level: number): Yield | undefined {
    const callback = callbackOf(step);
    const body = callback?.form === 'inline' ? callback.lambda?.body : undefined;
    if (!t.isExpression(body)) return undefined;
    const takesChains = step.kind === 'flatMap' && level < MOST_INNER_LEVELS;
    return readYields(body, (node) => (takesChains ? this.endingAt(node, level + 1) : undefined));
  }

  /** A chain of callback stages, or a range, as the whole of a `flatMap` callback. */
  private endingAt(node: t.Expression, level: number): Chain | undefined {
    const links: Step[] = [];
    for (let object = openerObject(node), at: t.Node = node; object; at = object, object = openerObject(object)) {
      const link = at.type === 'CallExpression' ? linkOn(object, this.unit) : undefined;
      if (!link || !callbackOf(link) || !this.agree(node, at)) break;
      links.unshift(link);
    }
    if (!this.agree(node, this.unit.scopes.parentOf(node) ?? node)) return undefined;
    if (links.length > 0) return this.chainOf(links, level);
    const range = readRange(node, this.unit);
    return range?.mapper && { source: range, steps: [range.mapper] };
  }
}
