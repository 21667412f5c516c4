import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { fixture } from '../trace/traces';
import { openEditor } from './editor';
import { TracePanel } from './trace-panel';

test('tracks are arranged for the next run too, and bookmarks stay with their own run', async () => {
  const [first, second] = ['renderer-0.14.0', 'renderer-0.11.1'].map((name) => readFileSync(fixture(name)));
  const editor = await openEditor({ files: { 'run.tracy': first, 'copy.tracy': first } });
  onTestFinished(editor.close);
  const panel = new TracePanel(editor);
  const { keyboard, mouse } = editor.page;
  const header = (title: string) => editor.panel.locator('.lane-header', { hasText: title });
  const tracks = () => editor.panel.locator('.lane-header:is(.zones, .pool) .lane-title').allTextContents();
  const flags = () => editor.panel.locator('.bookmark-band .flags button').allTextContents();
  await panel.open('run.tracy');

  await header('Main thread').click({ button: 'right' });
  await editor.panel.getByRole('menuitem', { name: 'Pin Track' }).click();
  await header('worker 0').locator('.lane-name').press('g');
  await header('uploader').locator('.lane-name').press('h');
  await editor.panel.getByRole('button', { name: '1 hidden' }).waitFor();
  const from = (await header('transfer queue').boundingBox())!;
  await mouse.move(from.x + 40, from.y + 10);
  await mouse.down();
  await mouse.move(from.x + 40, (await header('graphics queue').boundingBox())!.y, { steps: 3 });
  await mouse.up();
  const arranged = ['Main thread', 'transfer queue', 'graphics queue', 'worker #'];
  await expect.poll(tracks).toEqual(arranged);

  await editor.panel.getByRole('textbox', { name: 'Find zones by name' }).fill('upload textures');
  await keyboard.press('Enter');
  await expect.poll(() => panel.announced()).toMatch(/on uploader$/);
  await expect.poll(tracks).toContain('uploader');
  await keyboard.press('Escape');
  await keyboard.press('b');
  await editor.panel.getByRole('textbox', { name: 'Note' }).fill('too <b>slow</b>');
  await keyboard.press('Enter');
  await expect.poll(flags).toEqual(['too <b>slow</b>']);

  await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await editor.panel.getByRole('tab', { name: 'Slow Frames' }).click();
  await editor.panel.getByRole('button', { name: 'Copy as Markdown' }).click();
  await expect
    .poll(() => editor.page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/^### .*\n\nFrame/);

  await writeFile(editor.path('run.tracy'), second);
  await editor.panel.getByRole('button', { name: 'Reload' }).click();
  await editor.panel.getByText('Tracy 0.11.1').waitFor();
  await expect.poll(async () => (await tracks()).slice(0, 4)).toEqual(arranged);
  expect(await editor.panel.locator('.bookmark-band').count()).toBe(0);

  await editor.runCommand('View: Close All Editor Groups');
  await panel.open('copy.tracy');
  await expect.poll(tracks).toEqual(arranged);
  await editor.panel.getByRole('tab', { name: 'Bookmarks' }).click();
  await editor.panel.getByRole('grid').press('ArrowDown');
  await expect.poll(() => panel.announced()).toMatch(/on uploader$/);
  await keyboard.press('Delete');
  await editor.panel.getByRole('tab', { name: 'Bookmarks' }).waitFor({ state: 'detached' });

  await keyboard.press('Shift+H');
  await editor.panel.getByRole('button', { name: 'Reset' }).click();
  await expect
    .poll(tracks)
    .toEqual(['graphics queue', 'transfer queue', 'Main thread', 'worker 0', 'worker 1', 'uploader']);
});
