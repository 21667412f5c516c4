import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openEditor } from './editor';

const BLIND = `void sky(CommandList& cmd, Shader& shader) {
  GPU_SCOPE("budget");
  cmd.enterRegion("sky");
  if (night) return;
  cmd.leaveRegion();
}
`;

test('the status bar says that the checker is blind, until each proposal is added or dismissed', async () => {
  const editor = await openEditor({ files: { 'sky.cpp': BLIND } });
  onTestFinished(editor.close);
  const status = editor.page.locator('.statusbar-item', { hasText: 'Some GPU markup is not checked' });
  const saved = () => readFileSync(join(editor.folder, '.gpu-zones.json'), 'utf8');

  await editor.openFile('sky.cpp');
  await status.click();
  const guard = editor.picks.filter({ hasText: 'GPU_SCOPE' });
  await guard.hover();
  await guard.getByLabel('Not GPU Markup').click();
  await guard.waitFor({ state: 'hidden' });
  expect(JSON.parse(saved())).toEqual({ notMarkup: ['GPU_SCOPE'] });

  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await status.waitFor({ state: 'hidden' });
  expect(await editor.activeFile()).toBe('.gpu-zones.json');
  await expect.poll(() => editor.problems()).toMatchObject([{ line: 4, rule: 'unclosed-zone' }]);
});
