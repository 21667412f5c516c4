/** Sampled call stacks. A thread's samples come with its zones, and the stacks that they name much later. */

import { inOrderOf, type Table, type TableBuilder } from '../../model/table';
import { NONE, type SampledPlace, SAMPLES } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import { CallStackFrames } from './call-stack-frames';
import { CALL_STACK, U64 } from './fields';
import type { Payload } from './payload';
import type { Strings } from './strings';

const SAMPLE_BYTES = U64 + CALL_STACK;
const TIMES = { time: Float64Array };
const STACK_FRAMES = { frame: Uint32Array };

export class Samples {
  /** Until the stacks are read, a sample's place is its stack. */
  private readonly threads = new Map<number, Table<typeof SAMPLES>>();
  private readonly usedStacks = new Set<number>();

  constructor(
    private readonly payload: Payload,
    private readonly builder: TraceBuilder,
    private readonly strings: Strings,
    private readonly periodNs: number,
  ) {}

  /** @param thread NONE for one that has no zones to explain. */
  readThread(thread: number): void {
    const { payload, builder } = this;
    if (thread === NONE) {
      builder.skip('samples at context switches', payload.skipList(SAMPLE_BYTES));
      builder.skip('samples of threads without zones', payload.skipList(SAMPLE_BYTES));
      return;
    }
    // Those taken at context switches are in both lists. They show where it slept, and stand for no running time.
    let switches: TableBuilder<typeof TIMES> | undefined;
    this.eachSample((time) => (switches ??= builder.table(TIMES)).push({ time }));
    const switchTimes = switches?.finish().time.sort() ?? [];
    builder.skip('samples at context switches', switchTimes.length);

    let all: TableBuilder<typeof SAMPLES> | undefined;
    this.eachSample((time, stack) => {
      const row = (all ??= builder.table(SAMPLES)).addRow();
      all.columns.time[row] = time;
      all.columns.place[row] = stack;
    });
    if (all) this.keep(thread, all, switchTimes);
  }

  readCallStacks(): void {
    const { payload, builder, usedStacks } = this;
    payload.place = 'its call stacks';
    const frames = new CallStackFrames(payload, builder.budget, this.strings);
    const members = builder.table(STACK_FRAMES);
    const stacks = new Map<number, { from: number; to: number }>();
    const count = payload.each((index) => {
      const [depth, from] = [payload.u16(), members.length];
      if (usedStacks.has(index + 1)) {
        for (let at = 0; at < depth; at++) members.push({ frame: frames.indexOf(payload.key()) });
        stacks.set(index + 1, { from, to: members.length });
      } else payload.skip(depth * U64);
    });
    builder.skip('call stacks', count - stacks.size);
    frames.read();
    if (this.threads.size === 0) return;

    const places: SampledPlace[] = [];
    const placeIndexes = new Map<string, number>();
    const placeOfStack = new Map<number, number>();
    for (const stack of usedStacks) {
      const { from = 0, to = 0 } = stacks.get(stack) ?? {};
      const place = frames.placeOf(members.columns.frame.subarray(from, to));
      const key = JSON.stringify(place);
      if (!placeIndexes.has(key)) {
        builder.budget.chargeObject(key);
        placeIndexes.set(key, places.push(place) - 1);
      }
      placeOfStack.set(stack, placeIndexes.get(key)!);
    }
    for (const { place } of this.threads.values())
      for (let row = 0; row < place.length; row++) place[row] = placeOfStack.get(place[row]!)!;
    builder.sampling = { periodNs: this.periodNs, places, threads: this.threads };
  }

  private eachSample(take: (time: number, stack: number) => void): void {
    const { payload } = this;
    let time = 0;
    payload.each(() => take((time += payload.i64()), payload.u24()));
  }

  private keep(thread: number, all: TableBuilder<typeof SAMPLES>, switchTimes: ArrayLike<number>): void {
    const { builder, usedStacks } = this;
    const { time, place } = all.finish();
    const order = inOrderOf(time);
    for (const column of [time, place]) column.set(column.map((_, row) => column[order[row]!]!));
    // In some virtual machines every sample has the time 0.
    builder.skip(
      'samples without a time',
      all.drop((row) => time[row]! <= 0),
    );
    let next = 0;
    all.drop((row) => {
      while (switchTimes[next]! < time[row]!) next++;
      return switchTimes[next] === time[row];
    });
    if (all.length === 0) return;
    const samples = all.finish();
    this.threads.set(thread, samples);
    for (const stack of samples.place) {
      if (!usedStacks.has(stack)) builder.budget.chargeObject();
      usedStacks.add(stack);
    }
  }
}
