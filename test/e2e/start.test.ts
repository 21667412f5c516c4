import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, inject, onTestFinished, test } from 'vitest';
import { findOnPath, projectRoot } from '../launch/programs.mjs';
import { BROWSER_FLAGS } from './editor';

const NOT_COPIED = /^(\.git|node_modules|dist|test\/fixtures)$/;

/** `npm start` builds `dist` anew, which another test file may be reading, so it runs in a copy. */
const checkout = realpathSync(mkdtempSync(join(inject('runFolder'), 'checkout-')));
cpSync(projectRoot, checkout, {
  recursive: true,
  filter: (path) => !NOT_COPIED.test(relative(projectRoot, path)),
});
symlinkSync(join(projectRoot, 'node_modules'), join(checkout, 'node_modules'));

const forwardTo = (...command: string[]) => `exec ${command.map((word) => `'${word}'`).join(' ')} "$@"`;

/** Runs `npm start`'s script on a machine whose PATH holds only Node and `programs`, given as shell lines. */
function start(programs: Record<string, string>) {
  const bin = mkdtempSync(join(inject('runFolder'), 'bin '));
  const basics = ['node', 'npm', 'sh'].map((name) => [name, forwardTo(findOnPath(name))]);
  for (const [name, line] of [...basics, ...Object.entries(programs)]) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  }
  const env = { ...process.env, PATH: bin, XDG_CACHE_HOME: bin, MAMBA_EXE: undefined };
  const child = spawn(process.execPath, ['test/launch/start.mjs'], { cwd: checkout, env });
  const started = { bin, child, output: '', status: once(child, 'close').then(([status]) => status) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (started.output += chunk));
  onTestFinished(() => void child.kill());
  return started;
}

test('it opens the example in desktop VS Code when `code` is on PATH', async () => {
  const started = start({ code: `printf '%s\\n' "$@" > "$0.args"`, 'code-server': 'exit 1' });
  expect(await started.status).toBe(0);
  expect(readFileSync(join(started.bin, 'code.args'), 'utf8').trim().split('\n')).toEqual([
    '--new-window',
    `--extensionDevelopmentPath=${checkout}`,
    join(checkout, 'test/workspace'),
  ]);
});

test('it serves the example behind a password when there is only code-server', async () => {
  const started = start({ 'code-server': forwardTo(...inject('codeServer')) });
  const announcement = /Address: +(http:\/\/127\.0\.0\.1:\d+\/)\s+Password: (\w+)\n/;
  await expect.poll(() => started.output, { timeout: 120_000 }).toMatch(announcement);
  const [, address, password] = announcement.exec(started.output)!;

  const browser = await chromium.launch({ executablePath: inject('chromium'), args: BROWSER_FLAGS });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(address);
  await page.getByPlaceholder('PASSWORD').fill(password);
  await page.keyboard.press('Enter');
  await expect.poll(() => page.getByRole('treeitem').allInnerTexts()).toContain('renderer.tracy');

  started.child.kill('SIGINT');
  await started.status;
  await expect
    .poll(() =>
      fetch(address).then(
        () => 'serving',
        () => 'stopped',
      ),
    )
    .toBe('stopped');
});

test('it runs the command line when there is no editor, and says how to get one', async () => {
  const started = start({});
  expect(await started.status).toBe(0);
  expect(started.output).toMatch(/shadow_pass\.cpp:11:9: warning: .*\[unclosed-zone\]/);
  expect(started.output).toMatch(/gbuffer .* renderer\.cpp:36/);
  expect(started.output).toContain('install VS Code');
});
