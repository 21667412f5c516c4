import { sort } from 'd3';
import type { TimeRange, ZonePlace, ZoneRef } from '../../server/protocol/capture';
import { type Bookmark, type BookmarkChange, withBookmarkChange } from '../../server/protocol/identity';
import { formatDuration, formatTimestamp } from '../format';
import { Store } from '../store';
import type { Camera } from '../timeline/camera';
import type { Selector } from '../timeline/selector';
import { middleOf, momentAt, overlaps, spanOf } from '../timeline/time-range';
import type { TimelineStore } from '../timeline/timeline-store';

/** A bookmark with the times that its zone has now, which a repair may have changed. */
export interface PlacedBookmark extends Bookmark {
  zone?: ZonePlace;
}

interface BookmarksState {
  /** In order of time. */
  placed: PlacedBookmark[];
  /** The one whose note is being written. A new one is kept only once that is saved. */
  edited?: Bookmark;
}

/** The capture's bookmarks. The extension keeps them, by the file's content. */
export class Bookmarks extends Store<BookmarksState> {
  /** The bookmark that was shown last, from which `showNext` continues. */
  private shownId?: string;

  constructor(
    private readonly store: TimelineStore,
    private readonly camera: Camera,
    private readonly selector: Selector,
  ) {
    super({ placed: [] });
  }

  private get stored(): Bookmark[] {
    return this.store.host.state.bookmarks;
  }

  isStored({ id }: Bookmark): boolean {
    return this.stored.some((bookmark) => bookmark.id === id);
  }

  /** Keeps up with the stored ones, which another tab may change too. Returns how to stop. */
  follow(): () => void {
    let seen: Bookmark[] | undefined;
    const place = (): void => {
      if (seen !== this.stored) this.store.attempt(this.place((seen = this.stored)));
    };
    place();
    return this.store.host.subscribe(place);
  }

  /**
   * Bookmarks the measured range or the selected zone, if in view. Otherwise it takes the pointer's time, the
   * marked one or the middle.
   */
  addHere(): void {
    const { state, scale } = this.store;
    const { measured, selection, pointer, markedNs } = state;
    const view = this.camera.destination;
    const marked = markedNs !== undefined && overlaps(momentAt(markedNs), view);
    if (measured && overlaps(measured, view)) this.addAt(measured);
    else if (selection && overlaps(selection, view)) this.addOn(selection);
    else this.addAtMoment(pointer ? scale.toTime(pointer.x) : marked ? markedNs : middleOf(view));
  }

  addAtMoment(timeNs: number): void {
    this.addAt(momentAt(Math.round(timeNs)));
  }

  /** If this range has a bookmark already, its note is edited. */
  addAt({ startNs, endNs }: TimeRange): void {
    const there = this.stored.find(
      (each) => !each.section && each.startNs === startNs && each.endNs === endNs,
    );
    this.edit(there ?? { id: crypto.randomUUID(), note: '', startNs, endNs });
  }

  addOn({ track, zone }: ZoneRef): void {
    const there = this.state.placed.find((each) => each.zone?.track === track && each.zone.zone === zone);
    if (there) this.edit(there);
    else this.store.attempt(this.draftOn({ track, zone }));
  }

  edit(edited: Bookmark | undefined): void {
    this.update({ edited });
  }

  save(bookmark: Bookmark, note: string): void {
    const { id, startNs, endNs, section } = this.stored.find(({ id }) => id === bookmark.id) ?? bookmark;
    this.change({ id, bookmark: { id, note: note.trim(), startNs, endNs, section } });
    this.store.announce('Bookmark saved');
  }

  remove({ id }: Bookmark): void {
    this.change({ id });
    this.store.announce('Bookmark removed');
  }

  show(bookmark: PlacedBookmark): void {
    const { id, zone, startNs, endNs } = bookmark;
    this.shownId = id;
    if (zone) {
      this.selector.zoomTo(zone);
    } else if (endNs > startNs) {
      this.store.update({ selection: undefined, measured: { startNs, endNs } });
      this.camera.fit(bookmark);
    } else {
      this.store.update({ selection: undefined, measured: undefined });
      this.camera.showTime(startNs);
    }
    this.store.announce(`Bookmark: ${[bookmark.note, describePlace(bookmark)].filter(Boolean).join('. ')}`);
  }

  /** Goes on from the bookmark shown last if that is in view, or else from the view's start. It wraps around. */
  showNext(): void {
    const { placed } = this.state;
    const view = this.camera.destination;
    const from = placed.findIndex((each) => each.id === this.shownId && overlaps(each, view));
    const next = from >= 0 ? placed[from + 1] : placed.find(({ endNs }) => endNs >= view.startNs);
    if (placed[0]) this.show(next ?? placed[0]);
    else this.store.announce('There are no bookmarks. B adds one.');
  }

  private async draftOn(zone: ZoneRef): Promise<void> {
    const { queries } = this.store.host;
    const { startNs, endNs } = await queries.ask('zone', zone);
    const { section } = await queries.ask('identify', { section: zone });
    this.edit({ id: crypto.randomUUID(), note: '', startNs, endNs, section });
  }

  private change(change: BookmarkChange): void {
    this.store.host.post({ type: 'bookmark', change });
    this.store.host.update({ bookmarks: withBookmarkChange(this.stored, change) });
  }

  private async place(stored: Bookmark[]): Promise<void> {
    const known = new Map(this.state.placed.map(({ id, zone }) => [id, zone]));
    const placed = await Promise.all(
      stored.map(async (bookmark): Promise<PlacedBookmark> => {
        const zone = known.get(bookmark.id) ?? (await this.zoneOf(bookmark));
        return zone ? { ...bookmark, startNs: zone.startNs, endNs: zone.endNs, zone } : bookmark;
      }),
    );
    if (stored === this.stored) this.update({ placed: sort(placed, ({ startNs }) => startNs) });
  }

  /** Finds exactly the bookmarked section, never a similar one. Without it, the bookmark keeps its stored times. */
  private async zoneOf({ section }: Bookmark): Promise<ZonePlace | undefined> {
    const { queries } = this.store.host;
    const found = section && (await queries.ask('findAgain', { section })).section;
    if (!found) return undefined;
    const again = (await queries.ask('identify', { section: found })).section;
    if (again?.track !== section.track || again.occurrence !== section.occurrence) return undefined;
    return (await queries.ask('places', [found]))[0];
  }
}

/** Names the zone, range or moment that is bookmarked, without its start time. */
export function describeSubject(bookmark: Bookmark): string {
  const { section } = bookmark;
  if (!section && spanOf(bookmark) === 0) return 'Moment';
  return `${section ? section.name || section.site.name : 'Range'}, ${formatDuration(spanOf(bookmark))}`;
}

export const describePlace = (bookmark: Bookmark): string =>
  `${describeSubject(bookmark)} at ${formatTimestamp(bookmark.startNs)}`;
