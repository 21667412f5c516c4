/** Every connection here goes to one socket of the test's own, which plays the part of the program's Tracy client. */

import { existsSync, readFileSync } from 'node:fs';
import { chmod, rm, writeFile } from 'node:fs/promises';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { type Editor, openEditor } from './editor';
import { type StandIn, standIn } from './stand-in';

const RECORD_KEY = 'ControlOrMeta+Shift+F9';
/** Says how it was started, and runs until it is ended. */
const GAME = `#!${process.execPath}
  const { TRACY_PORT, TRACY_NO_EXIT } = process.env;
  const started = { pid: process.pid, args: process.argv.slice(2), cwd: process.cwd(), TRACY_PORT, TRACY_NO_EXIT };
  require('node:fs').writeFileSync(__dirname + '/started.json', JSON.stringify(started));
  console.log('The game is on');
  if (require('node:fs').existsSync(__dirname + '/crash')) process.exit(3);
  setInterval(() => {}, 1000);`;
const BUILD = `const fs = require('node:fs');
  if (fs.existsSync('broken')) process.exit(2);
  fs.copyFileSync('my game', 'built.js');`;
const FILES = {
  'my game': GAME,
  'build.js': BUILD,
  // Source starts the extension after a reload.
  'main.cpp': '',
  'data/notes.txt': '',
  '.vscode/tasks.json': JSON.stringify({
    version: '2.0.0',
    tasks: [{ label: 'build', type: 'process', command: process.execPath, args: ['build.js'] }],
  }),
  '.vscode/launch.json': JSON.stringify({
    configurations: [
      {
        name: 'Game',
        type: 'node',
        request: 'launch',
        runtimeExecutable: process.execPath,
        program: '${workspaceFolder}/built.js',
        preLaunchTask: 'build',
      },
    ],
  }),
};

let editor: Editor;
let client: StandIn;

const pick = (text: string | RegExp) => editor.picks.filter({ hasText: text }).first().click();
const message = (text: string | RegExp) => editor.notifications.filter({ hasText: text });
const stopButton = () => editor.page.locator('.statusbar-item', { hasText: 'Stop Recording' });
const started = () => JSON.parse(readFileSync(editor.path('started.json'), 'utf8'));
const isRunning = (pid: number) => existsSync(`/proc/${pid}`);

async function answer(prompt: string, text: string) {
  await editor.page.locator('.quick-input-widget', { hasText: prompt }).waitFor();
  await editor.page.locator('.quick-input-box input').fill(text);
  await editor.page.keyboard.press('Enter');
}

async function recordAddress() {
  await editor.runCommand('GPU Zones: Record Another…');
  await pick('Address…');
  await answer('Where it listens', `127.0.0.1:${client.port}`);
}

async function expectLiveFrames() {
  await editor.panel.getByRole('heading', { name: /^Last \d+ frames/ }).waitFor();
  expect(await editor.panel.locator('section .facts').textContent()).toMatch(/^Median[\d.]+ ms/);
}

async function expectVerdict() {
  await expect.poll(() => editor.activeFile()).toMatch(/\.zones$/);
  await editor.page.getByRole('tab', { name: /^Recording/ }).waitFor({ state: 'detached' });
  await editor.panel.locator('.limit-line .sentence').waitFor();
}

async function expectComparison() {
  await expect
    .poll(() => editor.panel.getByRole('row', { name: 'shadows' }).textContent())
    .toContain('slower');
}

async function tidy() {
  client.fallSilent();
  await editor.runCommand('View: Close All Editor Groups');
  await editor.runCommand('Notifications: Clear All Notifications');
  for (const name of ['started.json', 'crash', 'broken']) await rm(editor.path(name), { force: true });
}

beforeAll(async () => {
  client = await standIn();
});
afterAll(() => client?.close());

describe.runIf(process.platform === 'linux')('in a trusted workspace', () => {
  beforeAll(async () => {
    const settings = {
      'terminal.integrated.gpuAcceleration': 'off',
      'gpuZones.record.port': client.port,
      'debug.onTaskErrors': 'abort',
    };
    editor = await openEditor({ files: FILES, settings });
    await chmod(editor.path('my game'), 0o755);
  });
  afterEach(tidy);
  afterAll(() => editor?.close());

  test('an address is recorded, and one key records it again and compares', async () => {
    await editor.openFile('data/notes.txt');
    await recordAddress();
    await editor.panel.getByText('No Tracy client has answered').waitFor();
    await client.play('passes-1.zones');
    await expectLiveFrames();
    await editor.page.getByRole('tab', { name: 'notes.txt' }).click();
    await editor.page.getByRole('tab', { name: /^Recording/ }).click();
    await expectLiveFrames();
    await stopButton().click();
    await expectVerdict();

    await client.play('passes-2.zones');
    await editor.page.keyboard.press(RECORD_KEY);
    await editor.page.getByRole('tab', { name: /^Recording/ }).waitFor();
    await stopButton().filter({ hasText: 'frames' }).waitFor();
    await editor.page.keyboard.press(RECORD_KEY);
    await expectVerdict();
    await expectComparison();
  });

  test('a program gets its arguments as typed, writes to a terminal, and ends with Stop', async () => {
    await client.play('passes-1.zones');
    await editor.runCommand('GPU Zones: Record Another…');
    await pick('Program…');
    await editor.picks.filter({ hasText: 'my game' }).waitFor();
    await answer('Record a Program', editor.path('my game'));
    await answer('Its arguments', `"Old Town" $HOME ';' >out`);
    await answer('Its working folder', 'data');
    await expectLiveFrames();
    await editor.page.locator('.xterm-rows', { hasText: 'The game is on' }).waitFor();
    expect(started()).toMatchObject({
      args: ['Old Town', '$HOME', ';', '>out'],
      cwd: editor.path('data'),
      TRACY_PORT: String(client.port),
      TRACY_NO_EXIT: '1',
    });
    await editor.panel.getByRole('button', { name: 'Stop' }).click();
    await expectVerdict();
    await expect.poll(() => isRunning(started().pid)).toBe(false);
    expect(await editor.page.locator('.xterm-rows').textContent()).toContain('The game is on');

    client.fallSilent();
    await writeFile(editor.path('crash'), '');
    await editor.page.keyboard.press(RECORD_KEY);
    await message(/was not recorded.*exit code 3/).waitFor();
  });

  test.each(['Without', 'With'])(
    'a launch configuration is built and recorded: %s the Debugger',
    async (how) => {
      await rm(editor.path('built.js'), { force: true });
      await client.play('passes-1.zones');
      await editor.runCommand('GPU Zones: Record Another…');
      await pick('after build');
      await pick(`${how} the Debugger`);
      await expectLiveFrames();
      await expect.poll(started).toMatchObject({ TRACY_PORT: String(client.port), TRACY_NO_EXIT: '1' });
      await stopButton().click();
      await expectVerdict();
      await expect.poll(() => isRunning(started().pid)).toBe(false);
    },
  );

  test('a build that fails is named, and nothing runs', async () => {
    await writeFile(editor.path('broken'), '');
    await editor.page.keyboard.press(RECORD_KEY);
    expect(await message('was not recorded').innerText()).toContain(
      'The task "build" ended with exit code 2.',
    );
    expect(existsSync(editor.path('started.json'))).toBe(false);
    await stopButton().waitFor({ state: 'detached' });
  });

  test('what had arrived opens after the recorder is killed, or the window is closed', async () => {
    await client.play('passes-1.zones');
    await recordAddress();
    await expectLiveFrames();
    process.kill((await editor.processes('recorder.js'))[0], 'SIGKILL');
    await message(/recorder ended unexpectedly.*is kept/).waitFor();
    await expectVerdict();
    await tidy();

    await client.play('passes-1.zones');
    await editor.page.keyboard.press(RECORD_KEY);
    await expectLiveFrames();
    await Promise.all([editor.page.waitForEvent('load'), editor.runCommand('Developer: Reload Window')]);
    await message('window closed').getByRole('button', { name: 'Open Recording' }).click();
    await expectVerdict();
    await expect.poll(() => editor.processes('recorder.js')).toEqual([]);
  });
});

describe('in Restricted Mode', () => {
  beforeAll(async () => {
    const theirs = JSON.stringify({ 'gpuZones.record.addresses': [`localhost:${client.port}`] });
    editor = await openEditor({
      restricted: true,
      files: { ...FILES, '.vscode/settings.json': theirs },
    });
  });
  afterEach(tidy);
  afterAll(() => editor?.close());

  test('only an address that the user types is recorded', async () => {
    await editor.page.keyboard.press(RECORD_KEY);
    await editor.picks.filter({ hasText: 'Address…' }).waitFor();
    expect(await editor.picks.locator('.label-name').allInnerTexts()).toEqual([
      expect.stringContaining('Address…'),
      expect.stringContaining('Manage Workspace Trust'),
    ]);
    await client.play('passes-1.zones');
    await recordAddress();
    await expectLiveFrames();
    await stopButton().click();
    await expectVerdict();
  });

  test('the walkthrough records its example twice, and the comparison leads to the source', async () => {
    const { page } = editor;
    // The step's buttons are not always in sight once the first run has opened, so each press goes back to it.
    async function press(name: string) {
      await editor.runCommand('Welcome: Open Walkthrough...');
      await pick('Get Started with GPU Zones');
      await page.getByText('See what a change costs', { exact: true }).first().click();
      await page.getByRole('button', { name }).first().click();
    }
    await press('Record Example');
    await expectVerdict();
    await editor.runCommand('View: Close All Editor Groups');
    await press('Record Changed Example');
    await expectComparison();
    await editor.panel.getByRole('row', { name: 'shadows' }).dblclick();
    await page.locator('.codelens-decoration', { hasText: /since/ }).first().waitFor();
  });

  test("the key does not repeat a workspace's address once the trust is taken back", async () => {
    const { page } = editor;
    await editor.runCommand('Workspaces: Manage Workspace Trust');
    await page
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await page.locator('.statusbar').getByText('Restricted Mode').waitFor({ state: 'detached' });
    await page.locator('.monaco-modal-editor-block .codicon-close').first().click();
    await editor.runCommand('GPU Zones: Record Another…');
    await pick('from settings');
    await editor.panel.getByRole('button', { name: 'Cancel' }).click();
    await stopButton().waitFor({ state: 'detached' });

    await editor.runCommand('Workspaces: Manage Workspace Trust');
    const trusted = page.locator('.trusted-uris-table .monaco-list-row');
    await trusted.click();
    await Promise.all([page.waitForEvent('load'), trusted.locator('.action-label').last().click()]);
    await editor.waitForExtension();
    await page.keyboard.press(RECORD_KEY);
    await message('only in a trusted workspace').waitFor();
    expect(await stopButton().count()).toBe(0);
  });
});
