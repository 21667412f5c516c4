import { Disposable, EventEmitter, type Memento, type WebviewPanel, window } from 'vscode';
import { programOf } from '../../server/protocol/arrangement';
import { type Bookmark, withBookmarkChange } from '../../server/protocol/identity';
import type { FromPage, ToPage } from '../../server/protocol/panel';
import { inertText } from '../inert-text';
import { Arrangements } from './arrangements';
import type { CaptureDocument } from './capture-document';

/** One key for each capture, so that two windows never write over each other's. */
const bookmarksKey = (contentId: string): string => `bookmarks.v1:${contentId}`;

/** Keeps what outlives a tab: the arrangement of each program's tracks, and each capture's bookmarks. */
export class UserNotes {
  private readonly arrangements: Arrangements;
  /** Fires with the tab that made a change, which needs no message about it. */
  private readonly changed = new EventEmitter<WebviewPanel>();

  constructor(private readonly storage: Memento) {
    this.arrangements = new Arrangements(storage);
  }

  /** Must come before the page is connected, so that the page has these when it hears that the capture is open. */
  connect(panel: WebviewPanel, capture: CaptureDocument): void {
    const post = (): void => this.post(panel, capture);
    const listeners = Disposable.from(
      capture.onDidChangeStatus(post),
      this.changed.event((source) => source === panel || post()),
      panel.webview.onDidReceiveMessage(async (message: FromPage) => {
        if (message.type === 'ready') post();
        const stored = this.store(capture, message);
        if (!stored) return;
        this.changed.fire(panel);
        await stored.then(undefined, (error: unknown) =>
          window.showErrorMessage(`Could not save the change: ${inertText((error as Error).message)}`),
        );
      }),
    );
    panel.onDidDispose(() => void listeners.dispose());
  }

  private post({ webview }: WebviewPanel, { overview, contentId }: CaptureDocument): void {
    if (!overview) return;
    void webview.postMessage({
      type: 'notes',
      arrangement: this.arrangements.of(programOf(overview)),
      bookmarks: contentId ? this.bookmarksOf(contentId) : [],
    } satisfies ToPage);
  }

  private bookmarksOf(contentId: string): Bookmark[] {
    return this.storage.get<Bookmark[]>(bookmarksKey(contentId), []);
  }

  private store({ overview, contentId }: CaptureDocument, message: FromPage): PromiseLike<void> | undefined {
    if (!overview) return undefined;
    if (message.type === 'arrange') return this.arrangements.keep(programOf(overview), message.arrangement);
    if (message.type !== 'bookmark' || !contentId) return undefined;
    const bookmarks = withBookmarkChange(this.bookmarksOf(contentId), message.change);
    return this.storage.update(bookmarksKey(contentId), bookmarks.length > 0 ? bookmarks : undefined);
  }
}
