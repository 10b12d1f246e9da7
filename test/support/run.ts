import { execFile } from 'node:child_process';
import { toJavaScript } from './transform';

/** What a program prints and how it ends, in a process of its own. It can import the project's dependencies. */
export function behaviourOf(source: string, filename = 'input.mjs'): Promise<string> {
  const inputType = filename.endsWith('.cjs') ? 'commonjs' : 'module';
  const flags = [`--input-type=${inputType}`, '--disallow-code-generation-from-strings'].slice(
    0,
    /\beval\b/.test(source) ? 1 : 2,
  );
  const code = toJavaScript(source, filename);
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [...flags, '-'], { timeout: 60_000 }, (error, stdout, stderr) =>
      resolve(error ? `${stdout}uncaught ${/^\w*Error\b/m.exec(stderr)?.[0] ?? error.signal ?? 'value'}` : stdout),
    );
    // Standard input runs as a global script, where a CommonJS file runs in a function.
    child.stdin?.end(inputType === 'module' ? code : `(function () {${code.replace(/^#!.*/, '')}\n}).call(exports);`);
  });
}
