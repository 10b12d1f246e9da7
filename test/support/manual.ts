import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, type Project } from './project';

export interface Section {
  /** The blocks that have a `title`, by that name. */
  files: Record<string, string>;
  /** The `sh` blocks. */
  commands: string[];
}

/** The sections of a page under docs/, by heading. */
export function sectionsOf(page: string): Record<string, Section> {
  const sections = readFileSync(join(ROOT, 'docs', page), 'utf8').split(/^## /m);
  return Object.fromEntries(
    sections.map((text) => {
      const blocks = [...text.matchAll(/^```(\w*)(?: title="(.*)")?\n([^]*?)^```$/gm)];
      const files = Object.fromEntries(blocks.filter(([, , title]) => title).map(([, , title, code]) => [title, code]));
      const commands = blocks.filter(([, language]) => language === 'sh').map(([, , , code]) => code.trim());
      return [text.split('\n')[0], { files, commands }];
    }),
  );
}

export const EXAMPLE_PRINTS = 'accepted: Ada pays 35\nrejected: customer is too short, discount is too small\n';

/** Orders that make the example throw in specialised code, and in fused code. */
const BAD_ORDERS = ['null', '{"customer":"Ada","discount":0,"lines":[null]}'];

/** Stands in for main.ts where the host runs tests and writes no build. */
const PROBE = `
import { writeFileSync } from 'node:fs';
import { checkout } from './checkout';

test('the example', () => {
  let printed = '';
  jest.spyOn(console, 'log').mockImplementation((line) => (printed += line + '\\n'));
  process.argv.length = 2;
  require('./main');
  const stacks = ${JSON.stringify(BAD_ORDERS)}.map((order) => {
    try {
      return checkout(JSON.parse(order));
    } catch (error) {
      return (error as Error).stack;
    }
  });
  writeFileSync('seen.json', JSON.stringify({ printed, code: String(checkout), stacks }));
});
`;

async function observeBuild(project: Project) {
  const built = (names: string[]) =>
    names.map((name) => `dist/${name}`).find((name) => existsSync(project.path(name))) as string;
  const main = `node --enable-source-maps ${built(['main.js', 'main.mjs'])}`;
  const failures = await Promise.all(BAD_ORDERS.map((order) => project.attempt(`${main} '${order}'`)));
  const code = project.read(built(['checkout.js', 'main.js', 'main.mjs']));
  return { printed: (await project.run(main)).stdout, code, stacks: failures.map(({ stderr }) => stderr) };
}

const ONE_SOURCE_PER_MAP = ['Vite', 'Rollup', 'Rolldown', 'ts-loader', 'ts-jest'];
const NO_SUMMARY = ['ts-loader', 'ts-jest', 'Jest'];

/** Builds and runs examples/typescript as each section of docs/hosts.md says. */
export function testHostsOfManual(newProject: (host: string) => Project) {
  const hosts = Object.entries(sectionsOf('hosts.md')).filter(([, { commands }]) => commands.length > 0);

  test('the manual has a section for every host', () => {
    const bundlers = ['Vite', 'webpack', 'Rspack', 'Rollup', 'Rolldown', 'esbuild'];
    expect(hosts.map(([name]) => name)).toEqual([
      ...bundlers,
      'ts-patch',
      'program.emit',
      'ts-loader',
      'ts-jest',
      'Jest',
    ]);
  });

  describe.each(hosts)('%s', (host, { files, commands }) => {
    let seen: { printed: string; code: string; stacks: string[] };
    let messages: string;

    beforeAll(async () => {
      const project = newProject(host).withExample('typescript').write(files);
      const runsTests = /jest/i.test(host);
      if (runsTests) project.write({ 'src/probe.test.ts': PROBE });
      const { stdout, stderr } = await project.run(commands.join(' && '), { TMPDIR: project.folder });
      messages = stdout + stderr;
      seen = runsTests ? JSON.parse(project.read('seen.json')) : await observeBuild(project);
    });

    test('prints the same', () => expect(seen.printed).toBe(EXAMPLE_PRINTS));

    test('specialises across files, and fuses', () => {
      expect(seen.code).toMatch(/problems = validate\$\w+\(order\)/);
      expect(seen.code).toMatch(/function checkout\([^]*\bfor ?\(/);
      expect(messages).not.toMatch(/warn|not specialised/i);
      const summaries = NO_SUMMARY.includes(host)
        ? null
        : [expect.stringMatching(/in 1 of 4 files \(specialize 1, fuse 1/)];
      expect(messages.match(/residuum: .*/g)).toEqual(summaries);
    });

    test('maps a throw to the line that was written', () => {
      const places = seen.stacks.map((stack) => /^ +at .*?(\w+\.ts:\d+)/m.exec(stack)?.[1]);
      expect(places).toEqual([
        ONE_SOURCE_PER_MAP.includes(host) ? 'checkout.ts:12' : 'validate.ts:10',
        'checkout.ts:15',
      ]);
    });
  });
}
