import { exec } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

export const ROOT = join(__dirname, '../..');

export interface Outcome {
  status: number;
  stdout: string;
  stderr: string;
}

const scratchFolders: string[] = [];
afterAll(() => scratchFolders.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true })));

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'residuum-')));
  scratchFolders.push(folder);
  return folder;
}

/** A user's project outside the checkout. */
export class Project {
  constructor(readonly folder: string) {
    mkdirSync(folder, { recursive: true });
  }

  /** One in which the built package and all its development dependencies are installed, as links. */
  static linked(files: Record<string, string | Buffer> = {}, name = 'project'): Project {
    const parent = scratchFolder();
    const project = new Project(join(parent, name));
    symlinkSync(join(ROOT, 'node_modules'), join(parent, 'node_modules'), 'junction');
    mkdirSync(project.path('node_modules/.bin'), { recursive: true });
    symlinkSync(ROOT, project.path('node_modules/residuum'), 'junction');
    symlinkSync(join(ROOT, 'dist/cli.mjs'), project.path('node_modules/.bin/residuum'));
    return project.write({ 'package.json': '{}', ...files });
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  write(files: Record<string, string | Buffer>): this {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
    return this;
  }

  edit(name: string, from: string, to: string): this {
    expect(this.read(name)).toContain(from);
    return this.write({ [name]: this.read(name).replace(from, to) });
  }

  withExample(name: string): this {
    const filter = (path: string) => !/[/\\]examples[/\\][^/\\]+[/\\](node_modules|dist)$/.test(path);
    cpSync(join(ROOT, 'examples', name), this.folder, { recursive: true, filter });
    return this;
  }

  /** The user's environment, with the project's programs on the path and no trace of the test run. */
  get env(): NodeJS.ProcessEnv {
    const own = Object.entries(process.env).filter(
      ([name]) => !/^(JEST_|NODE_ENV$|FORCE_COLOR$|CI$|npm_(?!config_))/.test(name),
    );
    const programs = ['node_modules/.bin', '../node_modules/.bin'].map((folder) => this.path(folder));
    // A linked tool looks for `residuum` beside its real folder, and then here.
    const NODE_PATH = this.path('node_modules');
    return {
      ...Object.fromEntries(own),
      NODE_PATH,
      NO_COLOR: '1',
      PATH: [...programs, process.env.PATH].join(delimiter),
    };
  }

  /** Runs a shell command, whether or not it succeeds. */
  attempt(command: string, env: NodeJS.ProcessEnv = {}): Promise<Outcome> {
    const options = { cwd: this.folder, env: { ...this.env, ...env }, timeout: 600_000, maxBuffer: 1e8 };
    return new Promise((resolve) => {
      exec(command.replace(/^npx /gm, ''), options, (error, stdout, stderr) =>
        resolve({ status: error ? (error.code ?? -1) : 0, stdout, stderr }),
      );
    });
  }

  async run(command: string, env: NodeJS.ProcessEnv = {}): Promise<Outcome> {
    const outcome = await this.attempt(command, env);
    if (outcome.status !== 0) throw new Error(`\`${command}\` failed:\n${outcome.stdout}${outcome.stderr}`);
    return outcome;
  }
}
