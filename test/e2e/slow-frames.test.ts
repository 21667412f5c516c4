import { expect, onTestFinished, test } from 'vitest';
import { exampleWorkspace, openEditor } from './editor';
import { TracePanel } from './trace-panel';

test('slow frames are reached by key, bar and list, and lead to the line that blocked them', async () => {
  const editor = await openEditor({ copyOf: exampleWorkspace });
  onTestFinished(editor.close);
  const panel = new TracePanel(editor);
  const { keyboard } = editor.page;
  const button = (name: string | RegExp) => editor.panel.getByRole('button', { name });
  await panel.open('stalls.tracy');

  await editor.panel.getByRole('application').press('n');
  await editor.panel
    .locator('[aria-live]', { hasText: /^Frame 106 took 96 ms.*Slow frame \d+ of/ })
    .waitFor();
  await editor.panel.getByRole('tab', { name: 'Slow Frames' }).click();
  await button(/^Frame 106, /).focus();
  await keyboard.press('ArrowRight');
  await button(/^Frame 59 took 63 ms/).waitFor();
  await editor.panel.getByRole('listbox', { name: 'Histogram of frame times' }).press('Enter');
  await button(
    /^Frame 106 took 96 ms.*'device trackers', held by create_texture on asset loader 1/,
  ).waitFor();

  await editor.panel.getByRole('textbox', { name: 'Target' }).fill('90 ms');
  await keyboard.press('Enter');
  await editor.panel.getByText(/^1 of \d+ miss it$/).waitFor();

  await editor.panel.locator('.zone.lit', { hasText: 'create_texture' }).click();
  await expect.poll(() => panel.announced()).toMatch(/^create_texture, 95/);
  await button('stalls.cpp:29').click();
  await expect
    .poll(async () => [await editor.activeFile(), await editor.cursorLine()])
    .toEqual(['stalls.cpp', 29]);

  // A capture with sampled call stacks leads from a zone to the line that ran in it.
  await editor.page.keyboard.press('Control+1');
  await panel.open('renderer.tracy');
  await editor.panel.getByRole('application').press('Control+f');
  await keyboard.type('animation');
  await keyboard.press('Enter');
  await expect.poll(() => panel.selectedZone()).toBe('animation');
  await editor.panel
    .getByRole('region', { name: 'In all sections' })
    .getByRole('button')
    .first()
    .press('Enter');
  await expect
    .poll(async () => [await editor.activeFile(), await editor.cursorLine()])
    .toEqual(['demo.h', 21]);
});
