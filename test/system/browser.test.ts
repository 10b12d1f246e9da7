import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type Page } from 'playwright-core';
import { Project } from '../support/project';

let browser: Browser;

beforeAll(async () => {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error('Put `chromium` on the PATH, or name it in CHROMIUM.');
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
});

afterAll(() => browser?.close());

/** A page, and every error or violation of its policy so far. */
async function open(url: string) {
  const page = await browser.newPage();
  const errors: string[] = [];
  page.on('pageerror', ({ message }) => errors.push(message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  const response = await page.goto(url);
  return { page, errors, policy: response?.headers()['content-security-policy'] };
}

describe('the Vite React example', () => {
  async function serving(project: Project, command: string, use: (url: string) => Promise<void>) {
    const vite = project.path('../node_modules/vite/bin/vite.js');
    const server = spawn(process.execPath, [vite, command, '--host', '127.0.0.1', '--port', '0'], {
      cwd: project.folder,
      env: project.env,
    });
    try {
      let printed = '';
      const url = await new Promise<string>((resolve, reject) => {
        server.stderr.on('data', (chunk) => (printed += chunk));
        server.stdout.on('data', (chunk) =>
          /http:\S+\/\s/.exec((printed += chunk))?.forEach((found) => resolve(found.trim())),
        );
        server.on('exit', () => reject(new Error(printed)));
      });
      await use(url);
    } finally {
      if (server.kill()) await once(server, 'exit');
    }
  }

  async function expectProblems(page: Page, problems: string[]) {
    await page.getByText(problems[0]).waitFor();
    expect(await page.locator('li').allTextContents()).toEqual(problems);
  }

  test('runs specialised under a policy without unsafe-eval', async () => {
    const project = Project.linked().withExample('vite-react');
    expect((await project.run('vite build')).stderr).toContain('specialize 1');
    await serving(project, 'preview', async (url) => {
      const { page, errors, policy } = await open(url);
      expect(policy).toBe("script-src 'self'; object-src 'none'");
      await expectProblems(page, ['Name needs 2 characters', 'Email needs 3 characters']);
      await page.getByLabel('Name').fill('Ada');
      await page.getByLabel('Email').fill('ada');
      await expectProblems(page, ['Email needs @']);
      expect(errors).toEqual([]);
    });
  });

  test('follows an edit of its schema in development, without a reload', async () => {
    const project = Project.linked().withExample('vite-react');
    await serving(project, 'dev', async (url) => {
      const { page, errors, policy } = await open(url);
      expect(policy).toMatch(/^script-src (?!.*unsafe-eval)/);
      await page.getByLabel('Name').fill('Ada');
      await expectProblems(page, ['Email needs 3 characters']);
      expect(await (await page.request.get(`${url}src/SignUp.tsx`)).text()).toContain('validate$');
      project.edit('src/schema.ts', 'minLength: 2', 'minLength: 7');
      await expectProblems(page, ['Name needs 7 characters', 'Email needs 3 characters']);
      expect(await page.getByLabel('Name').inputValue()).toBe('Ada');
      expect(errors).toEqual([]);
    });
  });
});

describe('the HTML report', () => {
  const MARKUP = `// </pre></script><h1 id="written">"a" &amp; 'b'</h1>
export function pick(asked) {
  /* @lazy */ const answer = render('<b id="written">');
  return asked && answer;
}
export const idle = /* @specialize */ globalThis['<i id="written">'](1);`;
  let opened: Awaited<ReturnType<typeof open>>;

  beforeAll(async () => {
    const project = Project.linked({ 'src/<u id="written">.js': MARKUP }).withExample('typescript');
    await project.run('residuum explain src --html report.html');
    opened = await open(pathToFileURL(project.path('report.html')).href);
  });

  test("shows users' source and names as text", async () => {
    const { page, errors } = opened;
    expect(await page.locator('#written').count()).toBe(0);
    expect(await page.locator('h2').first().textContent()).toBe('src/<u id="written">.js');
    expect(await page.locator('.source').first().textContent()).toBe(`${MARKUP}\n`);
    expect(errors).toEqual([]);
  });

  test('puts source and output side by side, and marks the lines of a chosen site', async () => {
    const file = opened.page.locator('.file', { hasText: 'src/checkout.ts' });
    await file.locator('[data-pass=fuse] button').click();
    const [source, output] = await Promise.all(['.source', '.output'].map((pane) => file.locator(pane).boundingBox()));
    expect(output?.y).toBe(source?.y);
    expect(output?.x).toBeGreaterThan(source?.x as number);
    expect((await file.locator('.source .chosen').allTextContents()).join('')).toContain('.filter(');
    expect((await file.locator('.output .chosen').allTextContents()).join('')).toContain('line.quantity > 0');
  });

  test('filters by pass and by status', async () => {
    const { page } = opened;
    const shown = async (field: string) => new Set(await page.locator(`li:not([hidden]) .${field}`).allTextContents());
    expect(await shown('status')).toEqual(new Set(['applied', 'declined']));
    await page.getByRole('checkbox', { name: 'declined' }).uncheck();
    expect(await shown('status')).toEqual(new Set(['applied']));
    await page.getByRole('checkbox', { name: 'fuse' }).uncheck();
    expect(await shown('pass')).not.toContain('fuse');
    expect(await shown('pass')).toContain('lazy');
    await page.getByRole('checkbox', { name: 'applied' }).uncheck();
    expect(await page.locator('.file:visible').count()).toBe(0);
    expect(await page.getByText('No sites to show').isVisible()).toBe(true);
  });
});
