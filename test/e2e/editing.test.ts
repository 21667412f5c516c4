import { beforeAll, expect, test } from 'vitest';
import { type Editor, openEditor } from './editor';

const FILES = {
  'gpu.h': `inline void beginPass(VkCommandBuffer cmd, const char* name) {
    vkCmdBeginDebugUtilsLabelEXT(cmd, label(name));
}
inline void endPass(VkCommandBuffer cmd) {
    vkCmdEndDebugUtilsLabelEXT(cmd);
}
`,
  'sky.cpp': `#include "gpu.h"

void drawSky(VkCommandBuffer cmd, const Sky& sky) {
    beginPass(cmd, "sky");
    if (sky.isHidden)
        return;
    draw(cmd, sky.dome);
    endPass(cmd);
}
`,
  'web/sky.ts': `export function sky(encoder: GPUCommandEncoder) {
  encoder.pushDebugGroup('sky');
  encoder.popDebugGroup();
  encoder.popDebugGroup();
}
`,
  '.gpu-zones.json': '{\n  "threads": []\n}\n',
};

let editor: Editor;
beforeAll(async () => {
  editor = await openEditor({ files: FILES });
  return editor.close;
});

const problems = async () =>
  (await editor.problems()).map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort();
const activeEditor = () => editor.page.locator('.editor-group-container.active');

async function putCursor(file: string, line: number, column: number) {
  await editor.openFile(file);
  await editor.goToLine(line, column);
}

test('a begin highlights its end, and other words keep their highlights', async () => {
  await expect.poll(problems).toEqual(['sky.cpp:6 unclosed-zone', 'sky.ts:4 unmatched-end']);
  const highlights = () => activeEditor().locator('.view-overlays [class*="wordHighlight"]').count();
  await putCursor('sky.cpp', 4, 16);
  await expect.poll(highlights).toBe(4);
  await putCursor('sky.cpp', 4, 7);
  await expect.poll(highlights).toBe(2);
});

test('its hover names the API, and links to the wrapper', async () => {
  await putCursor('sky.cpp', 4, 7);
  await editor.runCommand('Show or Focus Hover');
  const hover = editor.page.locator('.monaco-hover:visible');
  await expect.poll(() => hover.textContent()).toMatch(/begins zone sky in Vulkan.*ends at line 8/s);
  await hover.getByRole('link', { name: 'beginPass' }).click();
  await expect.poll(async () => [await editor.activeFile(), await editor.cursorLine()]).toEqual(['gpu.h', 2]);
});

test("a diagnostic's code opens its section of the manual", async () => {
  await editor.page.locator('.markers-panel').getByText('unmatched-end').click();
  const heading = editor.panel.getByRole('heading', { name: 'unmatched-end' });
  await expect
    .poll(() => heading.evaluate((element) => Math.abs(element.getBoundingClientRect().top)))
    .toBeLessThan(100);
  await editor.runCommand('View: Close All Editor Groups');
});

test('a quick fix takes the warning away', async () => {
  await putCursor('sky.cpp', 6, 10);
  await editor.page.keyboard.press('ControlOrMeta+.');
  await editor.page.locator('.action-widget').getByText("Call 'endPass' before this 'return'").waitFor();
  await editor.page.keyboard.press('Enter');
  await expect.poll(problems).toEqual(['sky.ts:4 unmatched-end']);
  expect(await activeEditor().locator('.view-line', { hasText: 'endPass' }).count()).toBe(2);
});

test('the recognised markup is listed', async () => {
  await editor.runCommand('GPU Zones: Show Recognised Markup');
  await expect
    .poll(() => activeEditor().locator('.view-lines').textContent())
    .toMatch(/beginPass\s+gpu\.h:1/);
});

test('a mistake in the configuration shows at its line as it is typed', async () => {
  await putCursor('.gpu-zones.json', 2, 15);
  await editor.page.keyboard.type('7');
  await expect.poll(() => activeEditor().locator('.view-lines').textContent()).toContain('[7]');
  const inConfiguration = async () => (await problems()).filter((each) => each.startsWith('.gpu-zones.json'));
  await expect.poll(inConfiguration).toEqual(['.gpu-zones.json:2 invalid-configuration']);

  // Broken JSON is VS Code's to report. By then its validation has run, so the last poll cannot pass too early.
  await editor.page.keyboard.type(' 8');
  await expect.poll(inConfiguration).toEqual([expect.not.stringContaining('invalid-configuration')]);
  await editor.page.keyboard.press('Backspace');
  await editor.page.keyboard.type(',');
  await expect.poll(inConfiguration).toEqual(['.gpu-zones.json:2 invalid-configuration']);
});

test('the configuration completes its rules', async () => {
  await putCursor('.gpu-zones.json', 1, 2);
  await editor.page.keyboard.type('"rules": {');
  await editor.page.keyboard.press('Control+Space');
  await editor.page.locator('.suggest-widget', { hasText: 'cross-thread-zone' }).waitFor();
});
