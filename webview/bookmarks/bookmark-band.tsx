import type { VNode } from 'preact';
import { Icon } from '../components/icon';
import { formatCount } from '../format';
import { useStore } from '../store';
import { clamp, overlaps } from '../timeline/time-range';
import type { Timeline } from '../timeline/timeline';
import { describePlace, describeSubject } from './bookmarks';

/** The room that a flag needs to show at all. */
const FLAG_WIDTH = 18;

/** Under the time axis: a flag with its note for each bookmark in view. */
export function BookmarkBand({ timeline }: { timeline: Timeline }): VNode | null {
  const { bookmarks, scale, state } = timeline;
  const { placed } = useStore(bookmarks);
  if (placed.length === 0) return null;
  const inView = placed.filter((bookmark) => overlaps(bookmark, state.view));
  // Flags that would cover each other stand side by side.
  let free = 0;
  const lefts = inView.map(({ startNs }) => {
    const left = Math.max(clamp(scale.toX(startNs), 0, state.width - FLAG_WIDTH), free);
    free = left + FLAG_WIDTH;
    return left;
  });

  return (
    <div class="band bookmark-band">
      <button
        class="gutter muted"
        title="Go to the Next Bookmark (Shift+B)"
        onClick={() => bookmarks.showNext()}
      >
        {inView.length < placed.length && `${inView.length} of `}
        {formatCount(placed.length, 'bookmark')}
      </button>
      <div class="flags" style={{ width: `${state.width}px` }}>
        {inView.map((bookmark, index) => {
          const left = lefts[index]!;
          const [from, to] = [bookmark.startNs, bookmark.endNs].map((ns) =>
            clamp(scale.toX(ns), 0, state.width),
          );
          return (
            <div key={bookmark.id}>
              <span class="extent" style={{ left: `${from}px`, width: `${to! - from!}px` }} />
              <button
                style={{ left: `${left}px`, maxWidth: `${(lefts[index + 1] ?? state.width) - left}px` }}
                title={`${bookmark.note}\n${describePlace(bookmark)}\nRight click to edit`.trim()}
                onClick={() => bookmarks.show(bookmark)}
                onKeyDown={(event) => event.key === 'F2' && bookmarks.edit(bookmark)}
                onContextMenu={(event) => {
                  event.preventDefault();
                  bookmarks.edit(bookmark);
                }}
              >
                <Icon name="bookmark" />
                {bookmark.note || describeSubject(bookmark)}
              </button>
            </div>
          );
        })}
      </div>
    </div>
  );
}
