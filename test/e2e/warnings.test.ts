import { rename, rm, writeFile } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { type Editor, type EditorOptions, exampleWorkspace, openEditor } from './editor';

const CORRECT = 'void sky() {\n    nvtxRangePushA("sky");\n    draw();\n    nvtxRangePop();\n}\n';
const LEAKY = CORRECT.replace('draw();', 'if (night) return;');

async function open(options: EditorOptions) {
  const editor = await openEditor(options);
  onTestFinished(editor.close);
  return editor;
}

const problemsOf = (editor: Editor) => async () =>
  (await editor.problems()).map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort();

test('a warning comes and goes as an unsaved lone file is edited', async () => {
  const editor = await open({ files: { 'sky.cpp': CORRECT }, loneFile: 'sky.cpp' });
  const squiggles = () => editor.page.locator('.squiggly-warning').count();
  await editor.goToLine(3);
  await editor.page.keyboard.type('if (night) return;');
  await expect.poll(squiggles).toBe(1);

  await editor.page.keyboard.press('Home');
  await editor.page.keyboard.type('// ');
  await expect.poll(squiggles).toBe(0);
});

test("the example's faults are listed without opening a file, and a quick fix splits its zone that crosses jobs", async () => {
  const editor = await open({ copyOf: exampleWorkspace, viewport: { width: 1400, height: 1500 } });
  await expect
    .poll(problemsOf(editor))
    .toEqual([
      'bloom.cpp:23 unmatched-end',
      'frame_jobs.cpp:19 cross-thread-zone',
      'particles.cpp:15 unclosed-zone',
      'shadow_pass.cpp:11 unclosed-zone',
    ]);

  await editor.openFile('engine/frame_jobs.cpp');
  await editor.goToLine(19);
  await editor.page.keyboard.press('End');
  await editor.page.keyboard.press('Home');
  await editor.page.keyboard.press('ControlOrMeta+.');
  await editor.page.locator('.action-widget').getByText('Split zone "gbuffer"').waitFor();
  await editor.page.keyboard.press('Enter');
  await expect.poll(problemsOf(editor)).not.toContainEqual(expect.stringContaining('frame_jobs.cpp'));
  expect(await editor.page.locator('.view-line', { hasText: 'gbuffer' }).count()).toBe(2);
});

test('the problems of every root follow changes on disk', async () => {
  const editor = await open({
    files: { 'engine/a.cpp': LEAKY, 'game/b.cpp': LEAKY },
    roots: ['engine', 'game'],
  });
  await expect.poll(problemsOf(editor)).toEqual(['a.cpp:3 unclosed-zone', 'b.cpp:3 unclosed-zone']);

  await writeFile(editor.path('engine/a.cpp'), CORRECT);
  await writeFile(editor.path('engine/new.cu'), LEAKY);
  await rm(editor.path('game/b.cpp'));
  await expect.poll(problemsOf(editor)).toEqual(['new.cu:3 unclosed-zone']);
});

test('a file that is renamed on disk leaves no warning in its tab, until that is edited', async () => {
  const editor = await open({ files: { 'engine/old.cpp': LEAKY } });
  await editor.openFile('engine/old.cpp');
  await expect.poll(problemsOf(editor)).toEqual(['old.cpp:3 unclosed-zone']);
  await rename(editor.path('engine/old.cpp'), editor.path('engine/new.cpp'));
  await expect.poll(problemsOf(editor)).toEqual(['new.cpp:3 unclosed-zone']);
  expect(await editor.activeFile()).toBe('old.cpp');

  await editor.goToLine(1);
  await editor.page.keyboard.insertText('\n');
  await expect.poll(problemsOf(editor)).toEqual(['new.cpp:3 unclosed-zone', 'old.cpp:4 unclosed-zone']);
});
