import { sort } from 'd3';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { cycleFocus, useModal } from '../components/hooks';
import { Icon, IconButton } from '../components/icon';
import { formatCount, formatNumber, KIND_NAMES } from '../format';
import { MatchCount, matchesOn } from './lane-headers';
import { type NamedChannel, type NamedTrack, namesOf } from './lane-names';
import type { Timeline } from './timeline';

/** No more tracks than this are listed. The filter finds the rest. */
const MOST_LISTED = 500;

/** Says how many tracks are hidden, and how many of a search's matches with them. */
export function TrackListButton({ timeline }: { timeline: Timeline }): VNode {
  const { hidden } = timeline.layout.outline;
  const label = 'Show or Hide Tracks (Shift+H)';
  const open = (): void => timeline.update({ isTrackListShown: true });
  if (hidden.length === 0) return <IconButton icon="eye" label={label} onClick={open} />;
  return (
    <button class="icon-button hidden-count" title={label} onClick={open}>
      <Icon name="eye-closed" /> {formatNumber(hidden.length)} hidden
      <MatchCount count={matchesOn(hidden, timeline)} />
    </button>
  );
}

/** Every track, with a box that shows or hides it. */
export function TrackList({ timeline }: { timeline: Timeline }): VNode {
  const { arranger, layout, overview } = timeline;
  const { dialog, close } = useModal();
  const [filter, setFilter] = useState('');

  const { tracks, channels } = namesOf(overview);
  const busiestFirst = sort(
    tracks,
    ({ info }) => info.kind !== 'gpu',
    ({ info }) => -info.zoneCount,
  );
  const all = [...busiestFirst, ...channels];
  const hidden = new Set(layout.outline.hidden);
  const words = filter.toLowerCase().split(/\s+/);
  const listed = all.filter((lane) =>
    words.every((word) => `${lane.title} ${placeOf(lane)}`.toLowerCase().includes(word)),
  );
  const which = listed.length < all.length ? 'These' : 'All';

  return (
    <dialog
      ref={dialog}
      class="panel-dialog track-list"
      aria-label="Tracks"
      onClose={() => timeline.update({ isTrackListShown: false })}
      onClick={(event) => event.target === dialog.current && close()}
      onKeyDown={(event) => cycleFocus(event, 'input')}
    >
      <header>
        <input
          placeholder="Filter the tracks"
          aria-label="Filter the tracks"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <button class="link" onClick={() => arranger.setHidden(listed, false)}>
          Show {which}
        </button>
        <button class="link" onClick={() => arranger.setHidden(listed, true)}>
          Hide {which}
        </button>
        <button
          class="link"
          title="Restore the default order, visibility and merging of the tracks"
          onClick={() => arranger.reset()}
        >
          Reset
        </button>
        <IconButton icon="close" label="Close (Escape)" onClick={close} />
      </header>
      <div class="tracks-listed" tabIndex={-1}>
        {listed.slice(0, MOST_LISTED).map((lane, index) => (
          <label key={lane.key} title={lane.title}>
            <input
              type="checkbox"
              tabIndex={index === 0 ? 0 : -1}
              checked={!hidden.has(lane)}
              onChange={() => arranger.setHidden([lane], !hidden.has(lane))}
            />
            <span>{lane.title}</span>
            <span class="muted">{placeOf(lane)}</span>
            <MatchCount count={matchesOn([lane], timeline)} />
            <span class="muted figure">
              {'track' in lane && formatCount(lane.info.zoneCount, 'zone', 'short')}
            </span>
          </label>
        ))}
      </div>
      <footer class="muted" aria-live="polite">
        {formatNumber(hidden.size)} of {formatCount(all.length, 'track')} hidden.
        {listed.length > MOST_LISTED && ` The first ${MOST_LISTED} are listed.`}
        {listed.length === 0 && ' No track matches the filter.'}
      </footer>
    </dialog>
  );
}

function placeOf(lane: NamedTrack | NamedChannel): string {
  if ('channel' in lane) return lane.info.kind;
  return [KIND_NAMES[lane.info.kind], lane.process?.title].filter(Boolean).join(' · ');
}
