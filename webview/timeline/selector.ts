import type { Direction, ZoneDetails, ZoneRef } from '../../server/protocol/capture';
import { nearestZone } from './hit-test';
import { rowTop } from './layout';
import { clamp, middleOf } from './time-range';
import type { Timeline } from './timeline';

/** Changes the selected zone, and acts on it. */
export class Selector {
  /** A zone's details take a moment to arrive. Actions queue up, so that Enter straight after → means the new zone. */
  private queue = Promise.resolve();

  constructor(private readonly timeline: Timeline) {}

  select(zone: ZoneRef): void {
    this.enqueue(async () =>
      this.timeline.update({ selection: await this.detailsOf(zone), measured: undefined }),
    );
  }

  /** Selects a zone that may be anywhere, and brings it into sight. */
  show(zone: ZoneRef): void {
    this.enqueue(async () => this.reveal(await this.detailsOf(zone)));
  }

  /** The same, and zooms so that it shows among its neighbours. */
  frame(zone: ZoneRef): void {
    this.enqueue(async () => {
      const selection = await this.detailsOf(zone);
      this.timeline.update({ selection, measured: undefined });
      this.timeline.revealRow(selection.track, selection.row);
      this.timeline.camera.showAmongNeighbours(selection);
    });
  }

  mark(zones: ZoneRef[]): void {
    this.enqueue(async () =>
      this.timeline.update({ marked: await this.timeline.host.queries.ask('places', zones.map(refTo)) }),
    );
  }

  clear(): void {
    this.enqueue(() =>
      this.timeline.update({ selection: undefined, measured: undefined, markedNs: undefined }),
    );
  }

  step(direction: Direction): void {
    this.enqueue(async () => {
      const next = await this.neighbour(direction);
      if (next) this.reveal(next);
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
    const { selection, scrollTop } = this.timeline.state;
    if (!selection) return this.nearestInRows('child', scrollTop);
    const related = await this.timeline.host.queries.ask('neighbour', { ...refTo(selection), direction });
    if (related || direction === 'previous' || direction === 'next') return related ?? undefined;
    const lane = this.timeline.layout.laneOf(selection.track);
    return this.nearestInRows(direction, lane ? rowTop(lane, selection.row) : scrollTop);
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
      .sort((a, b) => a.ahead - b.ahead);
    return nearest && (await this.detailsOf(nearest.zone));
  }

  private reveal(zone: ZoneDetails): void {
    this.timeline.update({ selection: zone, measured: undefined });
    this.timeline.revealRow(zone.track, zone.row);
    this.timeline.camera.reveal(zone);
  }

  private enqueue(action: () => void | Promise<void>): void {
    this.queue = this.queue.then(action).catch((error: unknown) => this.timeline.report(error));
  }
}

const refTo = ({ track, zone }: ZoneRef): ZoneRef => ({ track, zone });
