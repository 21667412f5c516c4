import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { IconButton } from '../components/icon';
import { VirtualRows } from '../components/virtual-rows';
import { formatTimestamp } from '../format';
import { useStore } from '../store';
import { focusTimeline } from '../timeline/focus';
import type { ViewProps } from '../view-props';
import { describeSubject, type PlacedBookmark } from './bookmarks';

export function BookmarksTab({ timeline: { bookmarks } }: ViewProps): VNode {
  const { placed } = useStore(bookmarks);
  const [chosenId, setChosenId] = useState<string>();
  const chosen = placed.findIndex(({ id }) => id === chosenId);

  function choose(index: number): void {
    setChosenId(placed[index]!.id);
    bookmarks.show(placed[index]!);
  }

  function remove(bookmark: PlacedBookmark): void {
    // The tab goes with its last bookmark, and the focus must not go with it.
    if (placed.length === 1) focusTimeline();
    bookmarks.remove(bookmark);
  }

  function press(event: KeyboardEvent): void {
    const bookmark = placed[chosen];
    if (!bookmark || !['F2', 'Delete'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'F2') bookmarks.edit(bookmark);
    else remove(bookmark);
  }

  return (
    <div class="bookmarks" onKeyDown={press}>
      <VirtualRows
        label="Bookmarks. Enter edits the note, and Delete removes the bookmark."
        rowsKey={bookmarks}
        count={placed.length}
        chosen={chosen}
        onChoose={choose}
        onOpen={(index) => bookmarks.edit(placed[index])}
        cellsOf={(index) => {
          const bookmark = placed[index]!;
          return (
            <>
              <div role="gridcell" class="figure muted">
                {formatTimestamp(bookmark.startNs)}
              </div>
              <div role="gridcell" class={bookmark.note ? undefined : 'muted'} title={bookmark.note}>
                {bookmark.note || 'No note'}
              </div>
              <div role="gridcell" class="muted" title={describeSubject(bookmark)}>
                {describeSubject(bookmark)}
              </div>
              <div role="gridcell" class="actions" onClick={(event) => event.stopPropagation()}>
                <IconButton icon="edit" label="Edit Note (Enter)" onClick={() => bookmarks.edit(bookmark)} />
                <IconButton icon="trash" label="Remove Bookmark (Delete)" onClick={() => remove(bookmark)} />
              </div>
            </>
          );
        }}
      />
    </div>
  );
}
