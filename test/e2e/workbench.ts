import { basename } from 'node:path';
import type { Page } from 'playwright-core';
import { vi } from 'vitest';

const RETRY = { timeout: 45_000, interval: 100 };
const ATTEMPT = { timeout: 5_000 };
const OPENING = { timeout: 20_000 };

export interface Problem {
  /** The file's name, without its folder. */
  file: string;
  line: number;
  severity: 'error' | 'warning' | 'info';
  rule: string;
  message: string;
}

/** What a user does and sees in a VS Code window. Readers take a snapshot: wrap them in `expect.poll`. */
export class Workbench {
  constructor(readonly page: Page) {}

  /** The page inside the visible trace panel. */
  get panel() {
    return this.page.locator('iframe.webview:visible').contentFrame().frameLocator('#active-frame');
  }

  /** The rows of the open pick list. */
  get picks() {
    return this.page.locator('.quick-input-list .monaco-list-row:visible');
  }

  /** The messages in the corner. */
  get notifications() {
    return this.page.locator('.notifications-toasts .notification-list-item');
  }

  private get cursorStatus() {
    return this.page.locator('[id="status.editor.selection"]');
  }

  private get activeGroup() {
    return this.page.locator('.editor-group-container.active');
  }

  /** Until VS Code has read the manifest, a capture would open as a binary file. */
  async waitForExtension() {
    await this.page.locator('.monaco-workbench .statusbar').waitFor();
    await this.search('>GPU Zones: Open Capture', 'GPU Zones: Open Capture');
    await this.page.keyboard.press('Escape');
    // It sets up custom editors only when it is idle, which a busy machine puts off.
    await this.waitForIdleTime();
  }

  /** Opens a source file or a capture by its path in the workspace, or by an absolute one. */
  async openFile(path: string) {
    const name = basename(path);
    // The list may be sorted anew under the pointer, and the click then opens another file or none.
    await vi.waitFor(async () => {
      await (await this.search(path, name)).click(ATTEMPT);
      await this.activeGroup.locator('.tab.active').getByText(name, { exact: true }).waitFor(OPENING);
    }, RETRY);
  }

  /** Runs a command by its full title in the palette, such as "File: Save". */
  async runCommand(title: string) {
    await (await this.search(`>${title}`, title)).click();
  }

  /** Puts the cursor and the focus at a place in the active text editor. No tab may come before `column`. */
  async goToLine(line: number, column = 1) {
    // A tab is active before its text is loaded, and until then the editor shows the text before it.
    const text = this.activeGroup.locator(`.monaco-editor[data-uri$="${await this.activeFile()}"]`);
    await text.waitFor();
    await vi.waitFor(async () => {
      await this.quickOpen(`:${line}:${column}`);
      await this.picks.filter({ hasText: `line ${line}` }).click(ATTEMPT);
      await text.and(this.page.locator('.focused')).waitFor(ATTEMPT);
      await this.cursorStatus.getByText(`Ln ${line}, Col ${column}`, { exact: true }).waitFor(ATTEMPT);
    }, RETRY);
  }

  /** The name on the active tab. */
  async activeFile() {
    const [name] = await this.activeGroup.locator('.tab.active .label-name').allTextContents();
    return name;
  }

  /** The cursor's line, counted from 1, if a text editor is active. */
  async cursorLine() {
    const [position = ''] = await this.cursorStatus.allTextContents();
    const line = /Ln (\d+)/.exec(position)?.[1];
    return line ? Number(line) : undefined;
  }

  /** The rows of the Problems view that fit on screen. The first call opens it, which takes the focus. */
  async problems(): Promise<Problem[]> {
    const view = this.page.locator('.markers-panel');
    if (!(await view.isVisible())) await this.runCommand('Problems: Focus on Problems View');
    await view.waitFor();
    return view.evaluate(readProblems);
  }

  /** A headless page that draws nothing may never get idle time, so this polls on animation frames. */
  private async waitForIdleTime() {
    const idleTime = await this.page.evaluateHandle(() => {
      const state = { hasCome: false };
      requestIdleCallback(() => (state.hasCome = true));
      return state;
    });
    await this.page.waitForFunction(({ hasCome }) => hasCome, idleTime, { polling: 'raf' });
  }

  private async quickOpen(text: string) {
    if (await this.page.locator('.quick-input-widget').isVisible()) await this.page.keyboard.press('Escape');
    await this.page.locator('.command-center-center').click(ATTEMPT);
    // Left there, the pointer brings up a tooltip that is in the way of the next click.
    await this.page.mouse.move(0, 0);
    await this.page.locator('.quick-input-box input').fill(text, ATTEMPT);
  }

  /** A pick list does not refresh while it is open, so this asks again until the row is there. */
  private search(text: string, label: string) {
    const row = this.picks.filter({ has: this.page.getByText(label, { exact: true }) }).first();
    return vi.waitFor(async () => {
      await this.quickOpen(text);
      await row.waitFor(ATTEMPT);
      return row;
    }, RETRY);
  }
}

/** Runs in the browser. */
function readProblems(view: Element) {
  const problems: Problem[] = [];
  let file = '';
  const rows = [...view.querySelectorAll<HTMLElement>('.monaco-list-rows .monaco-list-row')];
  for (const row of rows.sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))) {
    const text = (selector: string) => row.querySelector(selector)?.textContent ?? '';
    if (row.ariaLevel === '1') file = text('.label-name');
    if (row.ariaLevel !== '2') continue;
    problems.push({
      file,
      line: Number(/Ln (\d+)/.exec(text('.marker-line'))?.[1]),
      severity: /error|warning|info/.exec(
        row.querySelector('.marker-icon')!.className,
      )![0] as Problem['severity'],
      rule: (text('.code-link') || text('.marker-code')).replace(/[()]/g, ''),
      message: text('.marker-message'),
    });
  }
  return problems;
}
