import type { Nanoseconds, ZoneRef } from '../../server/protocol/capture';
import type { MenuItem } from '../components/menu';
import type { Timeline } from '../timeline/timeline';

/** For the menu of a zone, or of a moment. B is shown beside what it would take. */
export function bookmarkChoices(
  { bookmarks, state }: Timeline,
  zone?: ZoneRef,
  timeNs?: Nanoseconds,
): MenuItem[] {
  // A right click on a zone selects it, and so takes the range away.
  const measured = zone && timeNs !== undefined ? undefined : state.measured;
  const [first, ...others] = [
    measured && { label: 'Bookmark the Range…', run: () => bookmarks.addAt(measured) },
    zone && { label: 'Bookmark the Zone…', run: () => bookmarks.addOn(zone) },
    timeNs === undefined
      ? undefined
      : { label: 'Bookmark This Moment…', run: () => bookmarks.addAtMoment(timeNs) },
  ].filter((choice) => choice !== undefined);
  return [
    ...(first ? [{ ...first, key: 'B' }, ...others] : []),
    ...(bookmarks.state.placed.length > 0
      ? [{ label: 'Go to the Next Bookmark', key: 'Shift+B', run: () => bookmarks.showNext() }]
      : []),
  ];
}
