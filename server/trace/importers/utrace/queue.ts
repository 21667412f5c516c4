/** One GPU queue of UE 5.6 and later, which takes its events in order. */

import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import type { TableBuilder } from '../../model/table';
import { NONE, PLOT_POINTS } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import type { TrackBuilder } from '../../model/track-builder';
import { GpuFrames } from './gpu-frames';

const COUNTS = ['draws', 'primitives'] as const;
type Count = (typeof COUNTS)[number];

/** A time that the trace does not know is NaN. */
export class Queue {
  private readonly breadcrumbs: TrackBuilder;
  /** When it worked and waited. This is no GPU track, or the time of its breadcrumbs would count twice. */
  private activity?: TrackBuilder;
  private breadcrumbDepth = 0;
  private workDepth = 0;
  private readonly frames: GpuFrames;
  private frame = newFrame();
  private readonly plots: Record<Count, TableBuilder<typeof PLOT_POINTS>>;
  private readonly activitySites = new Map<string, number>();

  constructor(
    private readonly name: string,
    private readonly builder: TraceBuilder,
  ) {
    this.breadcrumbs = builder.addTrack({ name, kind: 'gpu' });
    this.frames = new GpuFrames(builder);
    this.plots = { draws: builder.table(PLOT_POINTS), primitives: builder.table(PLOT_POINTS) };
  }

  beginBreadcrumb(site: number, time: Nanoseconds, detail: number): void {
    this.breadcrumbDepth++;
    this.breadcrumbs.begin(site, this.inFrame(time), detail);
  }

  endBreadcrumb(time: Nanoseconds): void {
    if (this.breadcrumbDepth === 0) this.skipEnd();
    else {
      this.breadcrumbDepth--;
      this.breadcrumbs.end(this.inFrame(time));
    }
  }

  beginWork(time: Nanoseconds, submitted: Nanoseconds): void {
    this.workDepth++;
    this.beginActivity('GPU work', this.inFrame(time), submitted);
  }

  endWork(time: Nanoseconds): void {
    if (this.workDepth === 0) this.skipEnd();
    else {
      this.workDepth--;
      this.activity!.end(this.inFrame(time));
    }
  }

  wait(start: Nanoseconds, end: Nanoseconds): void {
    this.beginActivity('GPU wait', start, NaN).end(end);
  }

  count(draws: number, primitives: number): void {
    this.frame.draws += draws;
    this.frame.primitives += primitives;
  }

  closeFrame(number: number): void {
    const { frame } = this;
    this.frames.add(number, frame.start, frame.end);
    if (frame.start <= frame.end)
      for (const count of COUNTS) this.plots[count].push({ time: frame.start, value: frame[count] });
    this.frame = newFrame();
  }

  finish(): void {
    this.frames.finish(`${this.name} Frames`);
    for (const count of COUNTS) {
      const points = this.plots[count].finish();
      if (points.value.some((value) => value > 0))
        this.builder.plots.push({
          name: `${this.name} ${count}`,
          unit: 'number',
          color: 0,
          stepped: true,
          points,
        });
    }
  }

  private beginActivity(name: string, time: Nanoseconds, submitted: Nanoseconds): TrackBuilder {
    const { builder, activitySites } = this;
    const site = memoised(activitySites, name, () => builder.site({ name, kind: 'async', color: 0 }));
    this.activity ??= builder.addTrack({ name: `${this.name} activity`, kind: 'async' });
    this.activity.begin(site, time);
    this.activity.beginSubmit(submitted, NONE);
    return this.activity;
  }

  /** Widens the current frame to hold `time`. */
  private inFrame(time: Nanoseconds): Nanoseconds {
    if (time < this.frame.start) this.frame.start = time;
    if (time > this.frame.end) this.frame.end = time;
    return time;
  }

  private skipEnd(): void {
    this.builder.skip('ends of zones that began before the recording');
  }
}

function newFrame(): Record<'start' | 'end' | Count, number> {
  return { start: Infinity, end: -Infinity, draws: 0, primitives: 0 };
}
