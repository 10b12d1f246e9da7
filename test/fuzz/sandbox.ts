import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createContext, runInContext, Script } from 'node:vm';
import { toJavaScript } from '../support/transform';
import type { Program } from './programs';

export const TIMED_OUT = 'TIMED OUT';

const RUNTIME = readFileSync(join(__dirname, 'runtime.js'), 'utf8');

function createSandbox() {
  // Promises settle before each run returns.
  const context = createContext({}, { microtaskMode: 'afterEvaluate' });
  runInContext(RUNTIME, context);
  return context;
}

let sandbox = createSandbox();

/** Everything a program does that can be observed, in order. Throws if it does not parse. */
export function traceOf({ source, filename }: Program, timeout: number): string[] {
  const body = toJavaScript(source, filename).replace(/^ *export (\{.*\};)?/gm, '');
  const mode = filename.endsWith('.cjs') ? '' : "'use strict';";
  const script = new Script(`attempt(function () {${mode}${body}\n});`);
  const lines = sandbox.startTrace();
  try {
    script.runInContext(sandbox, { timeout });
    return [...lines];
  } catch (error: any) {
    if (error?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    sandbox = createSandbox();
    return [...lines, TIMED_OUT];
  }
}
