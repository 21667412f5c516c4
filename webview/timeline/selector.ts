import type { Direction, TimeRange, ZoneDetails, ZoneRef } from '../../server/protocol/capture';
import { formatDuration } from '../format';
import { unpackViewport } from '../../server/protocol/packed-viewport';
import { distance, nearestZone } from './hit-test';
import { type Lane, rowTop } from './layout';
import { clamp, hull, middleOf, overlaps, spanOf } from './time-range';
import type { Timeline } from './timeline';

/** Changes the selected zone, and acts on it. */
export class Selector {
  /** A zone's details take a moment to arrive. Actions queue up, so that Enter straight after → means the new zone. */
  private queue = Promise.resolve();
  /** The range that `extend` last measured, and where that began. */
  private extension?: { measured: TimeRange; anchor: TimeRange };

  constructor(private readonly timeline: Timeline) {}

  select(zone: ZoneRef): void {
    this.enqueue(async () => this.timeline.select(await this.detailsOf(zone)));
  }

  /** Selects a zone that may be anywhere, and brings it into sight. */
  show(zone: ZoneRef): void {
    this.enqueue(async () => this.reveal(await this.detailsOf(zone)));
  }

  /** The same, and zooms so that it shows among its neighbours. */
  frame(zone: ZoneRef): void {
    this.enqueue(async () => {
      const selection = await this.detailsOf(zone);
      this.take(selection);
      this.timeline.camera.showAmongNeighbours(selection);
    });
  }

  /** By its true times: a drawn zone's start is only as exact as a pixel. */
  fit(zone: ZoneRef): void {
    this.enqueue(async () => this.timeline.camera.fit(await this.detailsOf(zone)));
  }

  mark(zones: ZoneRef[]): void {
    this.enqueue(async () => {
      const marked = await this.timeline.host.queries.ask('places', zones.map(refTo));
      this.timeline.update({ marked });
      // A finding's zones may lie on hundreds of tracks, and are revealed one by one.
      if (this.timeline.state.markedFor === 'frame') this.timeline.revealTracks(marked);
    });
  }

  clear(): void {
    this.enqueue(() => {
      this.timeline.update({ selection: undefined, measured: undefined, markedNs: undefined });
      this.timeline.setRevealed([]);
    });
  }

  step(direction: Direction): void {
    this.enqueue(async () => {
      const next = await this.neighbour(direction);
      if (next) this.reveal(next);
    });
  }

  /** Steps, and measures from the zone at which such steps began. */
  extend(direction: Direction): void {
    this.enqueue(async () => {
      const { measured, selection } = this.timeline.state;
      const next = await this.neighbour(direction);
      if (!next) return;
      const goesOn = this.extension && this.extension.measured === measured;
      const anchor = (goesOn ? this.extension?.anchor : (measured ?? selection)) ?? next;
      this.extension = { anchor, measured: hull(anchor, next) };
      this.reveal(next, this.extension.measured);
    });
  }

  /** The selected zone, or else all that is in view. A second time takes the range away. */
  measure(): void {
    this.enqueue(() => {
      const { measured, selection } = this.timeline.state;
      const { startNs, endNs } = selection ?? this.timeline.camera.destination;
      const range = { startNs: Math.round(startNs), endNs: Math.round(endNs) };
      this.timeline.update({ measured: measured ? undefined : range });
    });
  }

  /** From the selection if that is in view, or else from the view's near edge. */
  stepToMatch(text: string, step: -1 | 1): void {
    this.enqueue(async () => {
      const { camera, host, state } = this.timeline;
      const view = camera.destination;
      const edgeNs = step > 0 ? view.startNs : view.endNs;
      const from = state.selection && overlaps(state.selection, view) ? refTo(state.selection) : edgeNs;
      const match = await host.queries.ask('nextMatch', { text, from, step });
      if (!match) return;
      const zone = await this.detailsOf(match);
      this.take(zone);
      camera.revealLegibly(zone);
    });
  }

  /** Fits the frame before or after the one in the middle of the view. */
  stepToFrame(step: -1 | 1): void {
    this.enqueue(async () => {
      const { camera, host, state } = this.timeline;
      const timeNs = middleOf(camera.destination);
      const frame = await host.queries.ask('frameBeside', { set: state.frameSet, timeNs, step });
      if (frame) camera.fit(frame);
      this.timeline.announce(
        frame ? `Frame ${frame.number}, ${formatDuration(spanOf(frame))}` : 'No further frame',
      );
    });
  }

  /** Acts on the lane of the selected zone. */
  withLane(act: (lane: Lane) => void): void {
    this.enqueue(() => {
      const { layout, state } = this.timeline;
      const lane = state.selection && layout.laneAround(state.selection.track);
      if (lane) act(lane);
      else this.timeline.announce("Select a zone first, or Tab to a track's name.");
    });
  }

  centreOrFit(): void {
    this.enqueue(() => {
      const { measured, selection } = this.timeline.state;
      const range = measured ?? selection;
      if (range) this.timeline.camera.centreOrFit(range);
    });
  }

  /** Of the given zone, or else of the selected one. */
  goToSource(zone?: ZoneRef): void {
    this.enqueue(() => {
      const target = zone ?? this.timeline.state.selection;
      if (target) this.timeline.host.post({ type: 'goToSource', zone: refTo(target) });
    });
  }

  detailsOf(zone: ZoneRef): Promise<ZoneDetails> {
    return this.timeline.host.queries.ask('zone', refTo(zone));
  }

  private async neighbour(direction: Direction): Promise<ZoneDetails | undefined> {
    const { scrollTop, selection } = this.timeline.state;
    if (!selection) return this.nearestInRows('child', scrollTop);
    const alongRow = direction === 'previous' || direction === 'next';
    // A selection that the view has left behind, as by a step to another frame, must not pull it back.
    if (alongRow && !overlaps(selection, this.timeline.camera.destination)) {
      const resumed = await this.nearestInRowOf(selection);
      if (resumed) return resumed;
    }
    const related = await this.timeline.host.queries.ask('neighbour', { ...refTo(selection), direction });
    if (related || alongRow) return related ?? undefined;
    const lane = this.timeline.layout.laneOf(selection.track);
    return this.nearestInRows(direction, lane ? rowTop(lane, selection.row) : scrollTop);
  }

  private async nearestInRowOf({ track, row }: ZoneDetails): Promise<ZoneDetails | undefined> {
    const { camera, host, state } = this.timeline;
    const view = camera.destination;
    // What is loaded may still be of the view before.
    const packed = await host.queries.ask('packedViewport', {
      ...view,
      bucketNs: spanOf(view) / state.width,
      tracks: [{ track, firstRow: row, rowCount: 1 }],
    });
    const viewport = unpackViewport(packed);
    const zone = viewport.rows[0] && nearestZone(viewport, viewport.rows[0], middleOf(view));
    return zone && this.detailsOf(zone);
  }

  /** Where nesting leads no further: the closest zone in the next row above or below `y` that has any. */
  private async nearestInRows(direction: 'parent' | 'child', y: number): Promise<ZoneDetails | undefined> {
    const { layout, state } = this.timeline;
    if (!state.loaded) return undefined;
    const { viewport } = state.loaded;
    const timeNs = clamp(middleOf(state.selection ?? state.view), state.view.startNs, state.view.endNs);
    const sign = direction === 'child' ? 1 : -1;
    const [nearest] = viewport.rows
      .flatMap((row) => {
        const lane = layout.laneOf(row.track);
        const zone = nearestZone(viewport, row, timeNs);
        return lane && zone ? [{ zone, ahead: sign * (rowTop(lane, row.row) - y) }] : [];
      })
      .filter(({ ahead }) => ahead > 0)
      .sort((a, b) => a.ahead - b.ahead || distance(a.zone, timeNs) - distance(b.zone, timeNs));
    return nearest && (await this.detailsOf(nearest.zone));
  }

  private reveal(zone: ZoneDetails, measured?: TimeRange): void {
    this.take(zone, measured);
    this.timeline.camera.reveal(zone);
  }

  private take(zone: ZoneDetails, measured?: TimeRange): void {
    this.timeline.select(zone, measured);
    this.timeline.revealRow(zone.track, zone.row);
  }

  private enqueue(action: () => void | Promise<void>): void {
    this.queue = this.queue.then(action).catch((error: unknown) => this.timeline.report(error));
  }
}

const refTo = ({ track, zone }: ZoneRef): ZoneRef => ({ track, zone });
