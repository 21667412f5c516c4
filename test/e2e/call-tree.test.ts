import { expect, onTestFinished, test } from 'vitest';
import { exampleWorkspace, openEditor } from './editor';
import { TracePanel } from './trace-panel';

test('the keys lead through the call tree and its flame graph to a section and to the source', async () => {
  const editor = await openEditor({ copyOf: exampleWorkspace });
  onTestFinished(editor.close);
  const panel = new TracePanel(editor);
  const tree = editor.panel.getByRole('treegrid', { name: 'Call tree' });
  const flame = editor.panel.getByRole('tree', { name: 'Flame graph' });
  const chosenRow = tree.getByRole('row', { selected: true });
  const choose = (list: string, label: string) =>
    editor.panel.getByRole('combobox', { name: list }).selectOption({ label });
  const status = () => editor.panel.locator('.call-tree [role=status]').textContent();
  await panel.open('stalls.tracy');
  await editor.panel.getByRole('tab', { name: 'Call Tree' }).click();
  await expect.poll(status).toMatch(/in GPU zones$/);

  await editor.panel.locator('.tracks').press('ArrowRight');
  await expect.poll(() => panel.announced()).toMatch(/^\w.*, \d/);
  const [selected] = (await panel.announced())!.split(',');
  await expect.poll(() => chosenRow.textContent()).toContain(selected);

  await choose('Tracks', 'CPU');
  await choose('Direction', 'Bottom up');
  await editor.panel.getByRole('searchbox', { name: 'Filter the call tree' }).fill('create_bind_group');
  await expect.poll(() => tree.getByRole('row').count()).toBe(2);
  await tree.press('ArrowDown');
  await expect.poll(() => chosenRow.getAttribute('aria-expanded')).toBe('false');
  await tree.press('ArrowRight');
  await expect.poll(() => chosenRow.getAttribute('aria-expanded')).toBe('true');
  await tree.press('ArrowRight');
  await expect.poll(() => chosenRow.getAttribute('aria-level')).toBe('2');
  await tree.press('Space');
  await expect.poll(() => panel.announced()).toMatch(/^create_bind_group, 9\d/);
  await choose('Scope', 'Frame in view');
  await expect.poll(status).toMatch(/^Frame \d+ \(\d+(\.\d)? ms\)/);
  const frame = await status();

  await Promise.all([editor.page.waitForEvent('load'), editor.runCommand('Developer: Reload Window')]);
  await expect.poll(() => chosenRow.getAttribute('aria-level')).toBe('2');
  expect(await status()).toBe(frame);

  await editor.panel.getByRole('button', { name: 'Flame Graph' }).press('Enter');
  await flame.press('ArrowUp');
  await flame.press('f');
  await expect.poll(() => flame.getByRole('treeitem', { level: 1 }).count()).toBe(1);
  expect(await flame.getByRole('treeitem', { selected: true }).textContent()).toMatch(/^create_bind_group/);
  await flame.press('Enter');
  await expect.poll(() => editor.activeFile()).toBe('stalls.cpp');
  await expect.poll(() => editor.cursorLine()).toBe(64);
});
