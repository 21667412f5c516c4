import '../styles/search.css';

import type { VNode } from 'preact';
import { Icon, IconButton } from '../components/icon';
import { focusTimeline } from '../timeline/focus';
import type { Timeline } from '../timeline/timeline';

export function SearchBox({ timeline }: { timeline: Timeline }): VNode {
  const { search } = timeline;
  const { searchText, found } = timeline.state;

  function press(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === 'Enter') search.step(event.shiftKey ? -1 : 1);
    else if (event.key === 'Escape') focusTimeline();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function clear(): void {
    search.setText('');
    focusTimeline();
  }

  return (
    <div class={found?.total === 0 ? 'search no-results' : 'search'} role="search">
      <label>
        <Icon name="search" />
        <input
          placeholder="Find zones (/)"
          aria-label="Find zones by name"
          spellcheck={false}
          value={searchText}
          onInput={(event) => search.setText(event.currentTarget.value)}
          onKeyDown={press}
        />
      </label>
      <span class="search-summary" role="status">
        {search.summary}
      </span>
      {searchText && (
        <>
          <IconButton
            icon="arrow-left"
            label="Previous Match (Shift+Enter)"
            onClick={() => search.step(-1)}
          />
          <IconButton icon="arrow-right" label="Next Match (Enter)" onClick={() => search.step(1)} />
          <IconButton icon="close" label="Clear the Search" onClick={clear} />
        </>
      )}
    </div>
  );
}
