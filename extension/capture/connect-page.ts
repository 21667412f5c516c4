import { Disposable, env, type ViewColumn, type WebviewPanel, window, workspace } from 'vscode';
import type { Interpretation } from '../../server/protocol/findings';
import type { FromPage, ToPage, Wanted } from '../../server/protocol/panel';
import type { Answer, Query } from '../../server/protocol/queries';
import type { ZoneOrigin } from '../../server/protocol/source-link';
import { inertText } from '../inert-text';
import type { CaptureDocument } from './capture-document';
import type { CaptureTab } from './open-captures';

const SETTINGS = 'gpuZones.timeline';
const COPIED_MESSAGE_MS = 3000;

export type JumpToSource = (
  capture: CaptureDocument,
  origin: ZoneOrigin,
  panelColumn: ViewColumn | undefined,
) => Promise<void>;

/** Relays between one tab's page and its capture, until the tab closes. */
export function connectPage(
  panel: WebviewPanel,
  capture: CaptureDocument,
  jumpToSource: JumpToSource,
): CaptureTab {
  const { webview } = panel;
  /** Each new page numbers its queries from zero, so it must not get the answers of the page before it. */
  let pageNumber = 0;
  /** A hidden tab has no page, and the next one says when it is ready. */
  let hasPage = false;
  let waiting: Wanted | undefined;

  function post(message: ToPage): void {
    void webview.postMessage(message);
  }

  function postSettings(): void {
    post({
      type: 'settings',
      settings: { wheel: workspace.getConfiguration(SETTINGS).get('wheel', 'scroll') },
    });
  }

  function postStatus(): void {
    post({ type: 'status', status: capture.status, interpretation: capture.interpretation });
  }

  function postRewritten(): void {
    if (capture.isRewritten) post({ type: 'rewritten' });
  }

  function show(wanted: Wanted | undefined): void {
    waiting = hasPage ? undefined : wanted;
    if (hasPage && wanted) post({ type: 'show', wanted });
  }

  async function relay({ id, name, params }: Query): Promise<void> {
    const asker = pageNumber;
    const answer = await capture.process.ask(name, params).then(
      (result): Answer => ({ type: 'answer', id, result }),
      (error: unknown): Answer => ({ type: 'refusal', id, message: (error as Error).message }),
    );
    if (asker === pageNumber) post(answer);
  }

  async function goToSource(origin: Promise<ZoneOrigin>): Promise<void> {
    try {
      await jumpToSource(capture, await origin, panel.viewColumn);
    } catch (error) {
      const reason = inertText((error as Error).message);
      void window.showErrorMessage(`Could not open the zone's source: ${reason}`);
    }
  }

  async function interpret(interpretation: Interpretation): Promise<void> {
    try {
      await capture.interpret(interpretation);
    } catch (error) {
      void window.showErrorMessage(inertText((error as Error).message));
    }
  }

  async function receive(message: FromPage): Promise<void> {
    switch (message.type) {
      case 'ready':
        pageNumber++;
        hasPage = true;
        postSettings();
        postStatus();
        postRewritten();
        show(waiting);
        return;
      case 'cancel':
        capture.cancel();
        return;
      case 'reopen':
        return capture.open();
      case 'interpret':
        return interpret(message.interpretation);
      case 'goToSource':
        return goToSource(capture.process.ask('origin', message.zone));
      case 'goToSampled':
        return goToSource(capture.process.ask('sampledOrigin', message.place));
      case 'copy':
        await env.clipboard.writeText(message.text);
        window.setStatusBarMessage('Copied as Markdown', COPIED_MESSAGE_MS);
        return;
      case 'query':
        return relay(message);
      default:
      // Other parts of the extension listen for their own.
    }
  }

  const listeners = Disposable.from(
    webview.onDidReceiveMessage(receive),
    capture.onDidChangeStatus(postStatus),
    capture.onDidGetRewritten(postRewritten),
    panel.onDidChangeViewState(() => (hasPage &&= panel.visible)),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SETTINGS)) postSettings();
    }),
  );
  panel.onDidDispose(() => {
    pageNumber++;
    listeners.dispose();
  });
  return { panel, capture, show };
}
