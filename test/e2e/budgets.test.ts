import { writeFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Editor, openEditor } from './editor';
import { TracePanel } from './trace-panel';

const source = (...names) =>
  names.map((name, at) => `void draw${at}(Cmd cmd) {\n  PIXScopedEvent(cmd, 0, "${name}");\n}\n`).join('');
const capture = (waterUs) =>
  JSON.stringify(
    [0, 1, 2, 3, 4, 5].flatMap((frame) => [
      { ph: 'X', name: 'Frame', pid: 1, tid: 1, ts: frame * 16_000, dur: 16_000 },
      ...Object.entries({ water: waterUs, sky: 500, '$(bug)': frame ? -5 : 5, grass: 1000 }).map(
        ([name, dur], at) => ({
          ph: 'X',
          name,
          cat: 'gpu',
          pid: 1,
          tid: 2,
          ts: frame * 16_000 + at * 3000,
          dur,
        }),
      ),
    ]),
  );
const BUDGETS = `{ "budgets": {
"water": "2ms"
, "sky": "1ms", "$(bug)": "1s", "grass": "1s", "frame:p99": "17ms" } }`;

let editor: Editor;
let panel: TracePanel;
beforeAll(async () => {
  editor = await openEditor({
    files: {
      '.gpu-zones.json': BUDGETS,
      'passes.cpp': source('water', 'sky', '$(bug)'),
      'plugin/.gpu-zones.json': '{ "budgets": { "grass": "0.25ms" } }',
      'plugin/grass.cpp': source('grass'),
      'slow.json': capture(2500),
      'fast.json': capture(1500),
    },
  });
  panel = new TracePanel(editor);
});
afterAll(() => editor?.close());

const lenses = async () =>
  (await editor.page.locator('.codelens-decoration a', { hasText: 'budget' }).allTextContents())
    .map((text) => text.trim())
    .sort();
const status = () => editor.page.locator('[id="gpu-zones.gpu-zones.budgets"]');

async function show(capture, file) {
  await editor.runCommand('View: Close All Editor Groups');
  await panel.openFromExplorer(capture);
  await editor.page.locator('.tab.active').dblclick();
  await editor.openFile(file);
}

test('a zone says whether it keeps its budget, and the status bar sums them up', async () => {
  await show('slow.json', 'passes.cpp');
  await expect
    .poll(lenses)
    .toEqual([
      '500 µs over budget: p95 2.5 ms of 2 ms',
      'budget not judged',
      'within budget: p95 500 µs of 1 ms',
    ]);
  await expect.poll(() => status().textContent()).toContain('1 of 5 budgets exceeded, 1 not judged');
  await status().hover();
  await editor.page.locator('.monaco-hover', { hasText: 'Not judged: $' }).waitFor();
  expect(await editor.page.locator('.monaco-hover .codicon-bug').count()).toBe(0);
});

test('the verdict follows the capture', async () => {
  await show('fast.json', 'passes.cpp');
  await expect.poll(lenses).toContain('within budget: p95 1.5 ms of 2 ms');
  await expect.poll(() => status().textContent()).toContain('1 of 5 budgets not judged');
});

test('a file has the budgets of its own configuration, also after a change on disk', async () => {
  await show('fast.json', 'plugin/grass.cpp');
  await expect.poll(lenses).toEqual(['750 µs over budget: p95 1 ms of 250 µs']);
  await writeFile(editor.path('plugin/.gpu-zones.json'), '{ "budgets": { "grass": "4ms" } }');
  await expect.poll(lenses).toEqual(['within budget: p95 1 ms of 4 ms']);
});

test('the verdict follows the configuration as it is typed', async () => {
  const { keyboard } = editor.page;
  await show('slow.json', 'passes.cpp');
  await editor.runCommand('View: Split Editor Right');
  await editor.page.getByRole('treeitem', { name: '.gpu-zones.json', level: 1 }).dblclick();
  await expect.poll(() => editor.activeFile()).toBe('.gpu-zones.json');
  await editor.goToLine(2);
  for (const key of ['End', 'ArrowLeft', 'ArrowLeft', 'ArrowLeft', '0']) await keyboard.press(key);
  await expect.poll(lenses).toContain('within budget: p95 2.5 ms of 20 ms');
  await keyboard.press('x');
  await expect.poll(lenses).toEqual(Array(3).fill('budget not judged'));
  await expect.poll(() => status().textContent()).toContain('5 of 5 budgets not judged');
});
