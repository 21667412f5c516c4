import { pathToFileURL } from 'node:url';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { CaptureProcess } from '../../extension/capture/capture-process';
import { AS_RECORDED } from '../../server/protocol/findings';
import type { FromPage, PanelStatus, ToPage } from '../../server/protocol/panel';
import { dist, scratchFolder } from './processes';

const WINDOW = { width: 1920, height: 1080 };
const COLORS = {
  'editor-background': '#1f1f1f',
  foreground: '#ccc',
  'editor-foreground': '#ccc',
  descriptionForeground: '#999',
  focusBorder: '#07d',
  'editorWarning-foreground': '#ca0',
  'charts-purple': '#b8d',
  'charts-blue': '#39f',
  'charts-green': '#8d8',
};

/** The panel's own page and a capture's own process, with no editor between them. Resolves at the first paint. */
export async function openPanel(browser: Browser, capturePath: string) {
  const page = await browser.newPage({ viewport: WINDOW });
  const post = (message: ToPage) =>
    page.evaluate((data) => postMessage(data), message).catch(() => undefined);
  const capture = new CaptureProcess(
    dist('capture.js'),
    (status: PanelStatus) => post({ type: 'status', status, interpretation: AS_RECORDED }),
    console.error,
  );
  let start = 0;
  await page.exposeFunction('toExtension', async (message: FromPage) => {
    if (message.type === 'ready') {
      start = performance.now();
      capture.start(capturePath, AS_RECORDED);
    }
    if (message.type !== 'query') return;
    const result = await capture.ask(message.name, message.params).catch(() => undefined);
    await post({ type: 'answer', id: message.id, result });
  });

  const path = join(scratchFolder(), 'panel.html');
  const colors = Object.entries(COLORS).map(([name, color]) => `--vscode-${name}: ${color}`);
  writeFileSync(
    path,
    `<!DOCTYPE html><meta charset="utf-8"><link rel="stylesheet" href="${pathToFileURL(dist('panel.css'))}">
    <script>acquireVsCodeApi = () => ({ postMessage: toExtension, getState() {}, setState() {} })</script>
    <script defer src="${pathToFileURL(dist('panel.js'))}"></script>
    <body style="margin: 0; font: 13px sans-serif; ${colors.join('; ')}">`,
  );
  await page.goto(pathToFileURL(path).href);
  await page.waitForFunction(() => document.querySelector('.tracks[aria-busy=false]'));
  const firstPaintMs = performance.now() - start;
  async function close() {
    capture.stop();
    await page.close();
  }
  return { page, firstPaintMs, close };
}
