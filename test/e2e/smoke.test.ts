import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Editor, exampleWorkspace, openEditor } from './editor';

let editor: Editor;
beforeAll(async () => {
  editor = await openEditor({ copyOf: exampleWorkspace });
});
afterAll(() => editor?.close());

test('the packaged extension is installed', async () => {
  await editor.runCommand('View: Show Extensions');
  const names = editor.page.locator('.extension-list-item .name');
  await expect.poll(() => names.allTextContents()).toEqual(['GPU Zones']);
});

test('the palette offers its command', async () => {
  await editor.page.keyboard.press('F1');
  await editor.page.keyboard.type('GPU Zones');
  await expect
    .poll(() => editor.picks.locator('.label-name').allTextContents())
    .toContain('GPU Zones: Open Capture');
});
