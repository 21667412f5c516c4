import { readFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type Editor, exampleWorkspace, openEditor } from './editor';
import { TracePanel } from './trace-panel';

const WATER = `void draw(Cmd cmd, bool visible) {
  PIXBeginEvent(cmd, 0, "water");
  if (!visible) return;
  PIXEndEvent(cmd);
}
`;
const LEAKY = JSON.stringify(
  [0, 1, 2, 3, 4, 5].flatMap((frame) => [
    { ph: 'X', name: 'Frame', pid: 1, tid: 1, ts: frame * 16_000, dur: 16_000 },
    { ph: 'B', name: 'water', pid: 1, tid: 2, ts: frame * 16_000 },
    ...(frame === 2 ? [] : [{ ph: 'E', name: 'water', pid: 1, tid: 2, ts: frame * 16_000 + 2000 }]),
  ]),
);

let editor: Editor;
let panel: TracePanel;
beforeAll(async () => {
  editor = await openEditor({
    copyOf: exampleWorkspace,
    files: {
      'water.cpp': WATER,
      'leaky.json': LEAKY,
      'latest.tracy': readFileSync(resolve(exampleWorkspace, 'stalls.tracy')),
    },
  });
  panel = new TracePanel(editor);
});
afterEach(() => editor.runCommand('View: Close All Editor Groups'));
afterAll(() => editor?.close());

const button = (name: string | RegExp) => editor.panel.getByRole('button', { name });
const lenses = () => editor.page.locator('.codelens-decoration a');
const lens = (text: RegExp) => lenses().filter({ hasText: text });
const timings = () => editor.page.locator('[id="gpu-zones.gpu-zones.timings"]');
const cursor = async () => [await editor.activeFile(), await editor.cursorLine()];

test('from the worst frame to its cause, its line, its CodeLens, and back to the panel', async () => {
  await panel.open('stalls.tracy');
  await editor.panel.getByRole('tab', { name: 'Slow Frames' }).click();
  await button(/^Frame 106 took 96 ms.*'device trackers', held by create_texture on asset loader 1/).click();
  await button('stalls.cpp:29').click();
  await expect.poll(cursor).toEqual(['stalls.cpp', 29]);
  expect(await timings().textContent()).toContain('stalls.tracy');
  await lens(/^CPU 6 sections, median .* worst 95/).click();
  await expect.poll(() => editor.activeFile()).toBe('stalls.tracy');
  await expect.poll(() => panel.announced()).toMatch(/^create_texture, 95/);
});

test('a CodeLens follows its zone as lines move, and wakes a hidden panel', async () => {
  await panel.open('stalls.tracy');
  await editor.page.locator('.tab.active').dblclick();
  await editor.openFile('src/stalls.cpp');
  await editor.goToLine(25);
  await editor.page.keyboard.insertText('\n\n\n');
  const top = async (locator) => (await locator.boundingBox())!.y;
  const marker = editor.page.locator('.view-line', { hasText: '"create_texture"' });
  await expect
    .poll(async () => (await top(marker)) - (await top(lens(/^CPU 6 sections/))))
    .toBeCloseTo(16, -1);
  await editor.runCommand('File: Revert File');
  await lens(/^CPU 6 sections/).click();
  await expect.poll(() => panel.announced()).toMatch(/^create_texture, 95/);
});

test('a finding and a warning about one zone lead to each other, and the status bar clears them', async () => {
  await panel.openFromExplorer('leaky.json');
  await editor.panel.getByRole('tab', { name: /^Findings/ }).click();
  await button(/unclosed-zone/).click();
  await button('water.cpp:3').click();
  await expect.poll(cursor).toEqual(['water.cpp', 3]);
  await expect
    .poll(async () => (await lenses().allTextContents()).map((text) => text.trim()))
    .toEqual([
      'CPU 2 ms per frame · worst 2 ms',
      'unclosed-zone in leaky.json',
      'unclosed-zone in leaky.json',
    ]);

  await editor.panel.getByRole('tab', { name: 'Selection' }).click();
  await lens(/unclosed-zone/)
    .last()
    .click();
  await editor.panel.getByText('Likely cause').waitFor();

  await timings().click();
  await editor.picks.filter({ hasText: 'Clear Timings' }).click();
  await expect.poll(() => lenses().count()).toBe(0);
  await timings().click();
  await editor.picks.filter({ hasText: 'leaky.json' }).click();
  await expect.poll(() => lenses().count()).toBe(3);
});

test('the figures follow the capture that was looked at last, and name it', async () => {
  const titles = async () => (await lenses().allTextContents()).map((text) => text.trim());
  await panel.open('renderer.tracy');
  await editor.page.locator('.tab.active').dblclick();
  await panel.open('stalls.tracy');
  await editor.page.locator('.tab.active').dblclick();
  await editor.page.locator('.tab', { hasText: 'renderer.tracy' }).click();
  await expect.poll(() => timings().textContent()).toContain('renderer.tracy');

  // A jump turns to its capture even when another was picked meanwhile.
  await timings().click();
  await editor.picks.filter({ hasText: 'stalls.tracy' }).click();
  await expect.poll(() => timings().textContent()).toContain('stalls.tracy');
  await editor.panel.getByRole('tab', { name: 'Statistics' }).click();
  await editor.panel.getByRole('searchbox', { name: 'Filter' }).fill('lighting');
  await expect
    .poll(() => editor.panel.locator('.totals [role=status]').textContent())
    .toMatch(/^\d of \d+ zones$/);
  await editor.panel.getByRole('grid').press('ArrowDown');
  await button('Go to Source').click();
  await expect.poll(() => editor.activeFile()).toBe('renderer.cpp');
  await expect.poll(titles).toContainEqual(expect.stringMatching(/^GPU .* per frame .* in renderer\.tracy$/));

  await editor.page.locator('.tab', { hasText: 'stalls.tracy' }).click();
  await expect.poll(titles).not.toContainEqual(expect.stringContaining('renderer.tracy'));
  await editor.runCommand('View: Close Editor');
  await expect.poll(titles).toContainEqual(expect.stringMatching(/^GPU .* worst [\d.]+ .s$/));
});

test('a capture that is written again offers a reload', async () => {
  await panel.open('latest.tracy');
  await copyFile(editor.path('renderer.tracy'), editor.path('latest.tracy'));
  await button('Reload').click();
  await expect.poll(() => panel.gpuTracks()).toContain('graphics queue');
  expect(await button('Reload').count()).toBe(0);
});
