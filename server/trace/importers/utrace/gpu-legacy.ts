/**
 * The GPU channel up to UE 5.5, where one event holds a whole frame and its own calibration. After a long
 * frame the calibration lags, and places the next frames inside it. Insights then clamps their times, which
 * loses their durations; here they are moved whole.
 */

import { memoised } from '../../../collections';
import type { Nanoseconds } from '../../../protocol/capture';
import { NONE } from '../../model/trace';
import type { TrackBuilder } from '../../model/track-builder';
import { Cursor } from './cursor';
import type { Event, Handlers } from './event';
import { GpuFrames } from './gpu-frames';
import type { Session } from './session';

const NS_PER_MICROSECOND = 1000;
const TIMER_ID_BYTES = 4;

interface Frame {
  number: number;
  /** By the frame's own calibration. */
  baseNs: Nanoseconds;
  data: Buffer;
}

export class LegacyGpuChannel {
  private readonly names = new Map<number, string>();
  private readonly sites = new Map<number, number>();
  private readonly gpus: Record<'GPU' | 'GPU2', Frame[]> = { GPU: [], GPU2: [] };

  constructor(private readonly session: Session) {}

  readonly handlers: Handlers = {
    'GpuProfiler.EventSpec': (event) => {
      const name = event.text('Name');
      this.session.builder.budget.chargeObject(name);
      this.names.set(event.number('EventType'), name);
    },
    'GpuProfiler.Frame': (event) => this.keep(event, this.gpus.GPU),
    'GpuProfiler.Frame2': (event) => this.keep(event, this.gpus.GPU2),
  };

  finish(): void {
    for (const [name, frames] of Object.entries(this.gpus))
      if (frames.length > 0) this.addTrack(name, frames);
  }

  private keep(event: Event, frames: Frame[]): void {
    const { builder, clock } = this.session;
    // The bias is unsigned, but can stand for a negative number.
    const base = BigInt.asIntN(64, event.bigint('TimestampBase') + event.bigint('CalibrationBias'));
    const number = event.number('RenderingFrameNumber');
    const data = Buffer.from(event.bytes('Data'));
    builder.budget.chargeObject();
    builder.budget.charge(data.length);
    if (data.length > 0) frames.push({ number, baseNs: clock.ofMicroseconds(base), data });
  }

  private addTrack(name: string, frames: Frame[]): void {
    const { builder } = this.session;
    const track = builder.addTrack({ name, kind: 'gpu' });
    const set = new GpuFrames(builder);
    let busyUntil = 0;
    for (const { number, baseNs, data } of frames.sort((a, b) => a.number - b.number)) {
      const what = `GPU frame ${number}`;
      const calibratedStart = baseNs + stepOf(Number(new Cursor(data, what).varint()));
      const byNs = Math.max(0, busyUntil - calibratedStart);
      const startNs = calibratedStart + byNs;
      if (byNs > 0) builder.notes.shiftedFrames.push({ startNs, byNs });
      busyUntil = this.addZones(track, new Cursor(data, what), baseNs + byNs);
      set.add(number, startNs, busyUntil);
    }
    set.finish(`${name} Frames`);
  }

  /** Returns the frame's last time. */
  private addZones(track: TrackBuilder, cursor: Cursor, baseNs: Nanoseconds): Nanoseconds {
    let time = baseNs;
    let depth = 0;
    while (cursor.left > 0) {
      const record = Number(cursor.varint());
      time += stepOf(record);
      if (record % 2 === 1) {
        track.begin(this.siteOf(cursor.uint(TIMER_ID_BYTES)), time);
        depth++;
      } else if (depth > 0) {
        track.end(time);
        depth--;
      } else this.session.builder.strayEnds.push({ time, thread: NONE, name: 0 });
    }
    for (; depth > 0; depth--) track.leaveOpen();
    return time;
  }

  private siteOf(id: number): number {
    return memoised(this.sites, id, () =>
      this.session.builder.site({ name: this.names.get(id) || `GPU timer ${id}`, kind: 'gpu', color: 0 }),
    );
  }
}

const stepOf = (record: number): Nanoseconds => Math.floor(record / 2) * NS_PER_MICROSECOND;
