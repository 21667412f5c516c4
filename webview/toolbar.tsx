import { sum } from 'd3';
import type { VNode } from 'preact';
import { IconButton } from './components/icon';
import { formatCount, formatDuration } from './format';
import { LimitLine } from './limit-line';
import { SearchBox } from './search/search-box';
import { spanOf } from './timeline/time-range';
import type { Timeline } from './timeline/timeline';
import { TrackListButton } from './timeline/track-list';

export function Toolbar({ timeline }: { timeline: Timeline }): VNode {
  const { overview, camera, layout } = timeline;
  const zoneCount = sum(overview.tracks, (track) => track.zoneCount);
  const facts = [overview.format, formatDuration(spanOf(overview))];
  if (zoneCount > 0) facts.push(formatCount(zoneCount, 'zone'));
  return (
    <header class="top">
      <div class="toolbar">
        <span class="capture-facts">
          {overview.program && <b>{overview.program}</b>}
          <span class="muted">{facts.join(' · ')}</span>
        </span>
        {zoneCount > 0 && <SearchBox timeline={timeline} />}
        {overview.frameSets.length > 1 && (
          <select
            aria-label="Frame set"
            title="Frame set"
            value={timeline.state.frameSet}
            onChange={(event) => timeline.attempt(timeline.showFrameSet(event.currentTarget.selectedIndex))}
          >
            {overview.frameSets.map(({ name }, index) => (
              <option value={index}>{name}</option>
            ))}
          </select>
        )}
        <TrackListButton timeline={timeline} />
        <IconButton icon="bookmark" label="Add Bookmark (B)" onClick={() => timeline.bookmarks.addHere()} />
        <IconButton icon="zoom-in" label="Zoom In (W)" onClick={() => camera.zoomStep('in')} />
        <IconButton icon="zoom-out" label="Zoom Out (S)" onClick={() => camera.zoomStep('out')} />
        <IconButton icon="screen-full" label="Whole Capture (0)" onClick={() => camera.showAll()} />
        <IconButton
          icon={layout.canCollapse ? 'collapse-all' : 'expand-all'}
          label={`${layout.canCollapse ? 'Collapse' : 'Expand'} All Tracks (Shift+C)`}
          onClick={() => timeline.arranger.toggleAll()}
        />
        <IconButton
          icon="question"
          label="Mouse and Keys (?)"
          onClick={() => timeline.update({ helpShown: true })}
        />
      </div>
      {overview.frameSets.some(({ medianNs }) => medianNs !== undefined) && <LimitLine timeline={timeline} />}
    </header>
  );
}
