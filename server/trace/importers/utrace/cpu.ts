/** CPU timers: their names, and the batches of begins and ends. */

import { memoised } from '../../../collections';
import type { Nanoseconds, ZoneSite } from '../../../protocol/capture';
import type { TrackBuilder } from '../../model/track-builder';
import { Cursor, Damage } from './cursor';
import type { Event, Handlers } from './event';
import type { Labels, NameSpec } from './labels';
import type { Clock, Session } from './session';

const Action = { end: 0, begin: 1, suspend: 2, resume: 3 } as const;
const DEEPEST_COROUTINE = 255;
/** Metadata is used soon after it is written, and its ids count up. */
const METADATA_KEPT = 2 ** 20;

interface BatchLayout {
  /** The low part of a record's first number is its action. */
  actionCount: number;
  /** Whether a begin can refer to metadata in place of a timer. */
  hasMetadata: boolean;
}

class ThreadZones {
  private depth = 0;
  private elapsedCycles?: number;

  constructor(
    readonly track: TrackBuilder,
    private readonly clock: Clock,
  ) {}

  /** A time is a step from the last one, a cycle, or cycles since the start of the trace: whichever fits first. */
  advance(time: number | bigint): Nanoseconds {
    const { clock, elapsedCycles } = this;
    if (typeof time === 'number' && elapsedCycles !== undefined && time < clock.startCycle)
      this.elapsedCycles = elapsedCycles + time;
    else {
      const last = elapsedCycles === undefined ? 0n : clock.startCycle + BigInt(elapsedCycles);
      const cycle = BigInt(time) + (time < last ? last : 0n);
      this.elapsedCycles = Number(cycle < clock.startCycle ? cycle : cycle - clock.startCycle);
    }
    return clock.ofElapsed(this.elapsedCycles);
  }

  begin(site: number, time: Nanoseconds, detail = 0): void {
    this.depth++;
    this.track.begin(site, time, detail);
  }

  /** Returns whether a zone was open. */
  end(time: Nanoseconds): boolean {
    if (this.depth === 0) return false;
    this.depth--;
    this.track.end(time);
    return true;
  }
}

export class CpuChannel {
  private readonly timers = new Map<number, Pick<ZoneSite, 'name' | 'file' | 'line'>>();
  private readonly nameSpecs = new Map<number, NameSpec>();
  private readonly metadata = new Map<number, { timer: number; detail: number }>();
  private readonly sites = new Map<number, number>();
  private readonly threads = new Map<number, ThreadZones>();

  constructor(
    private readonly session: Session,
    private readonly labels: Labels,
  ) {}

  readonly handlers: Handlers = {
    'CpuProfiler.EventSpec': (event) => {
      const [name, file] = [event.text('Name'), event.text('File') || undefined];
      const line = (file && event.has('Line') && event.number('Line')) || undefined;
      this.session.builder.budget.chargeObject(name, file ?? '');
      this.timers.set(event.number('Id'), { name, file, line });
    },
    'CpuProfiler.MetadataSpec': (event) => {
      this.nameSpecs.set(event.number('Id'), this.labels.readSpec(event, 'Name'));
    },
    'CpuProfiler.Metadata': (event) => {
      const [id, timer] = [event.number('Id'), event.number('SpecId')];
      const spec = this.nameSpecs.get(timer);
      this.metadata.set(id, { timer, detail: spec ? this.labels.detail(spec, event.bytes('Metadata')) : 0 });
      this.metadata.delete(id - METADATA_KEPT);
    },
    'CpuProfiler.EventBatch': (event) => this.readBatch(event, { actionCount: 2, hasMetadata: false }),
    'CpuProfiler.EventBatchV2': (event) => this.readBatch(event, { actionCount: 4, hasMetadata: false }),
    'CpuProfiler.EventBatchV3': (event) => this.readBatch(event, { actionCount: 4, hasMetadata: true }),
    'CpuProfiler.EndThread': (event) => {
      if (event.has('Cycle')) this.session.noteTime(this.session.clock.ofCycle(event.bigint('Cycle')));
    },
  };

  finish(): void {
    for (const [id, { track }] of this.threads) track.heading.name = this.session.thread(id).thread.name;
  }

  private readBatch(event: Event, { actionCount, hasMetadata }: BatchLayout): void {
    const cursor = new Cursor(event.bytes('Data'), 'a batch of CPU timers');
    if (cursor.left === 0) return;
    const zones = this.zonesOf(event.thread);
    let time = 0;
    while (cursor.left > 0) {
      const first = cursor.varint();
      const isSmall = typeof first === 'number';
      const action = isSmall ? first % actionCount : Number(first % BigInt(actionCount));
      time = zones.advance(isSmall ? Math.floor(first / actionCount) : first / BigInt(actionCount));

      if (action === Action.begin) this.begin(zones, time, Number(cursor.varint()), hasMetadata);
      else if (action === Action.end) this.end(zones, time);
      else this.switchCoroutine(zones, time, cursor, action === Action.resume);
    }
    this.session.noteTime(time);
  }

  private begin(zones: ThreadZones, time: Nanoseconds, id: number, hasMetadata: boolean): void {
    if (!hasMetadata) zones.begin(this.siteOf(id), time);
    else if (id % 2 === 0) zones.begin(this.siteOf(id / 2), time);
    else {
      const use = this.metadata.get((id - 1) / 2);
      zones.begin(use ? this.siteOf(use.timer) : this.siteNamed('Unnamed timer'), time, use?.detail);
    }
  }

  private end(zones: ThreadZones, time: Nanoseconds): void {
    if (!zones.end(time)) this.session.builder.skip('ends of zones that began before the recording');
  }

  /** A coroutine takes its open zones with it, and the trace gives only their number. */
  private switchCoroutine(zones: ThreadZones, time: Nanoseconds, cursor: Cursor, resumes: boolean): void {
    if (resumes) cursor.varint(); // the coroutine's id
    const depth = cursor.varint();
    if (depth > DEEPEST_COROUTINE) throw new Damage(`a coroutine claims ${depth} open zones`);
    for (let zone = 0; zone < depth; zone++) {
      if (resumes) zones.begin(this.siteNamed('Resumed coroutine'), time);
      else this.end(zones, time);
    }
  }

  private zonesOf(id: number): ThreadZones {
    let zones = this.threads.get(id);
    if (!zones) {
      const { builder, clock } = this.session;
      const { thread, index } = this.session.thread(id);
      // Ids are given in the order in which threads start, and so put the game thread first.
      const track = builder.addTrack({
        name: thread.name,
        kind: 'cpu',
        detail: thread.id,
        thread: index,
        group: id,
      });
      this.threads.set(id, (zones = new ThreadZones(track, clock)));
    }
    return zones;
  }

  private siteOf(id: number): number {
    return memoised(this.sites, id, () => {
      const timer = this.timers.get(id);
      const name = timer?.name || this.nameSpecs.get(id)?.name || `Timer ${id}`;
      return this.session.builder.site({ ...timer, name, kind: 'cpu', color: 0 });
    });
  }

  private siteNamed(name: string): number {
    return this.session.builder.site({ name, kind: 'cpu', color: 0 });
  }
}
