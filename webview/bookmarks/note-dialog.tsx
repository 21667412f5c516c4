import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Bookmark } from '../../server/protocol/identity';
import { useModal } from '../components/hooks';
import { Icon } from '../components/icon';
import { useStore } from '../store';
import { type Bookmarks, describePlace } from './bookmarks';

/** Asks for the note of the bookmark that is being added or edited, if there is one. */
export function NoteDialog({ bookmarks }: { bookmarks: Bookmarks }): VNode | null {
  const { edited } = useStore(bookmarks);
  return edited ? <Dialog key={edited.id} bookmarks={bookmarks} bookmark={edited} /> : null;
}

function Dialog({ bookmarks, bookmark }: { bookmarks: Bookmarks; bookmark: Bookmark }): VNode {
  const { dialog, close } = useModal();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current!.select(), []);

  function save(): void {
    bookmarks.save(bookmark, input.current!.value);
    close();
  }

  function remove(): void {
    bookmarks.remove(bookmark);
    close();
  }

  function press(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing) return;
    // Otherwise the key would go on to press the button that gets the focus back.
    event.preventDefault();
    save();
  }

  return (
    <dialog
      ref={dialog}
      class="panel-dialog note-dialog"
      aria-label="Bookmark"
      onClose={() => bookmarks.edit(undefined)}
    >
      <p>
        <Icon name="bookmark" /> {describePlace(bookmark)}
      </p>
      <input
        ref={input}
        aria-label="Note"
        placeholder="Note"
        defaultValue={bookmark.note}
        onKeyDown={press}
      />
      <footer>
        <button class="text-button" onClick={save}>
          Save
        </button>
        <button class="text-button secondary" onClick={close}>
          Cancel
        </button>
        {bookmarks.isStored(bookmark) && (
          <button class="link" onClick={remove}>
            Remove Bookmark
          </button>
        )}
      </footer>
    </dialog>
  );
}
