/** What the menus and the keys can do to the arrangement of the lanes. */

import type { MenuItem } from '../components/menu';
import { keepingFocus } from './focus';
import type { Lane } from './layout';
import type { Timeline } from './timeline';

export function laneChoices({ arranger, layout }: Timeline, lane: Lane): MenuItem[] {
  const noun = lane.type === 'group' ? 'These Tracks' : 'Track';
  const isHidden = layout.outline.hidden.some(({ key }) => key === lane.key);
  const poolSize = arranger.poolOf(lane).length;
  const item = (label: string, key: string | undefined, run: () => void): MenuItem => ({
    label,
    key,
    run: () => keepingFocus(run),
  });
  return [
    lane.type !== 'group' &&
      item(arranger.isPinned(lane) ? 'Unpin Track' : 'Pin Track', 'P', () => arranger.togglePin(lane)),
    isHidden && item('Keep Track Shown', undefined, () => arranger.setHidden([lane], false)),
    item(`Hide ${noun}`, 'H', () => arranger.hide(lane)),
    arranger.canMove(lane, -1) && item('Move Up', 'Alt+↑', () => arranger.move(lane, -1)),
    arranger.canMove(lane, 1) && item('Move Down', 'Alt+↓', () => arranger.move(lane, 1)),
    poolSize > 0 &&
      item(lane.type === 'pool' ? 'Split into Its Tracks' : `Merge the Pool's ${poolSize} Tracks`, 'G', () =>
        arranger.toggleMerge(lane),
      ),
  ].filter((choice) => choice !== false);
}

export function arrangementChoices(timeline: Timeline): MenuItem[] {
  const { arranger, layout } = timeline;
  const { length } = layout.outline.hidden;
  return [
    {
      label: length > 0 ? `Show Hidden Tracks (${length})…` : 'Show or Hide Tracks…',
      key: 'Shift+H',
      run: () => timeline.update({ isTrackListShown: true }),
    },
    ...(arranger.canReset ? [{ label: 'Reset the Tracks', run: () => arranger.reset() }] : []),
  ];
}
