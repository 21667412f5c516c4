/** Counters on tracks of their own, and in legacy events. */

import type { Nanoseconds } from '../../../protocol/capture';
import type { EventLog } from '../../model/event-log';
import type { Plot } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import type { Descriptors } from './descriptors';
import type { Message } from './message';
import { TrackEvent } from './schema';
import type { Sequence } from './sequence';

type Heading = Pick<Plot, 'name' | 'unit'>;

interface Series {
  plot: Omit<Plot, 'points'>;
  points: ReturnType<EventLog['addCounter']>;
  heading: () => Heading;
}

export class Counters {
  private readonly series = new Map<bigint | string, Series>();

  constructor(
    private readonly builder: TraceBuilder,
    private readonly log: EventLog,
    private readonly descriptors: Descriptors,
  ) {}

  addToTrack(uuid: bigint, time: Nanoseconds, value: number, sequence: Sequence): void {
    const counter = this.descriptors.get(uuid)?.counter;
    // Every thread of Chromium has these, with a sample for every event.
    if (counter?.isBuiltin) {
      this.builder.skip('samples of thread time and instruction counts');
      return;
    }
    if (counter?.isIncremental && Number.isFinite(value))
      sequence.counterTotals.set(uuid, (value += sequence.counterTotals.get(uuid) ?? 0));
    this.add(uuid, time, value * (counter?.multiplier ?? 1), () => {
      const { name, detail } = this.descriptors.trackHeading(uuid);
      const unit = this.descriptors.get(uuid)?.counter?.isBytes ? 'bytes' : 'number';
      return { name: qualified(name, detail), unit };
    });
  }

  /** The samples that ride on an event of any type. */
  readExtras(event: Message, time: Nanoseconds, sequence: Sequence): void {
    const add = (values: number[], tracksField: number, defaultTracks: bigint[] = []): void => {
      if (values.length === 0) return;
      const own = event.ids(tracksField);
      const tracks = own.length > 0 ? own : defaultTracks;
      values
        .slice(0, tracks.length)
        .forEach((value, at) => this.addToTrack(tracks[at]!, time, value, sequence));
      this.builder.skip('counter samples without a track', values.length - tracks.length);
    };
    const { extraTracks, extraDoubleTracks } = sequence.defaults;
    add(event.ints(TrackEvent.extraValues), TrackEvent.extraTracks, extraTracks);
    add(event.doubles(TrackEvent.extraDoubleValues), TrackEvent.extraDoubleTracks, extraDoubleTracks);
  }

  addNamed(
    pid: number | undefined,
    name: string,
    time: Nanoseconds,
    value: number,
    unit: Plot['unit'] = 'number',
  ): void {
    this.add(`process ${pid} ${name}`, time, value, () => ({
      name: qualified(name, this.descriptors.processLabel(pid)),
      unit,
    }));
  }

  isOfApp({ name }: Plot): boolean {
    const { descriptors } = this;
    return name.endsWith(qualified('', descriptors.processLabel(descriptors.appPid)));
  }

  finish(): void {
    for (const { plot, heading } of this.series.values()) Object.assign(plot, heading());
  }

  private add(key: bigint | string, time: Nanoseconds, value: number, heading: () => Heading): void {
    if (!Number.isFinite(value)) {
      this.builder.skip('counter samples without a finite value');
      return;
    }
    if (!this.series.has(key)) {
      const plot = { ...heading(), color: 0, stepped: true };
      this.series.set(key, { plot, heading, points: this.log.addCounter(plot) });
    }
    this.series.get(key)!.points.push({ time, value });
  }
}

const qualified = (name: string, owner: string | undefined): string => (owner ? `${name} (${owner})` : name);
