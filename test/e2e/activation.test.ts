import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openEditor } from './editor';

const LEAKY =
  'function sky(pass) {\n  pass.pushDebugGroup("sky");\n  if (night) return;\n  pass.popDebugGroup();\n}\n';

test('the language server waits for markup, and then follows folders as they move', async () => {
  const editor = await openEditor({ files: { 'shop.js': 'cart.push(item);\nresponse.end();\n' } });
  onTestFinished(editor.close);
  const move = (from, to) => renameSync(join(editor.folder, from), join(editor.folder, to));
  const files = async () => (await editor.problems()).map(({ file }) => file);

  await editor.openFile('shop.js');
  await editor.runCommand('GPU Zones: Show Log');
  await editor.page.locator('.panel .output-view').waitFor();
  if (process.platform === 'linux') expect(await editor.processes('server.js')).toEqual([]);

  mkdirSync(join(editor.folder, 'sky.v2'));
  await editor.page.getByRole('treeitem', { name: 'sky.v2' }).waitFor();
  writeFileSync(join(editor.folder, 'sky.v2/sky.JS'), LEAKY);
  await expect.poll(files).toEqual(['sky.JS']);

  move('sky.v2', '../elsewhere');
  await expect.poll(files).toEqual([]);
  move('../elsewhere', 'sky');
  await expect.poll(files).toEqual(['sky.JS']);
});
