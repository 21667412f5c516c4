/** What one writer's packets rely on from those before them. */

import { memoised } from '../../../collections';
import type { Label } from '../../model/event-log';
import type { Budget } from '../../model/limits';
import type { Clock } from './clocks';
import { type CounterSpec, counterSpecs } from './gpu-counter-specs';
import { type Kernel, readKernel } from './kernels';
import type { Message } from './message';
import {
  Defaults,
  GraphicsContext,
  Interned,
  InternedEntry,
  InternedGpuCounters,
  Location,
  Packet,
  SequenceFlag,
  TrackEvent,
} from './schema';

export type SourceLocation = Pick<Label, 'file' | 'function' | 'line'>;

export function readLocation(location: Message): SourceLocation {
  return {
    file: location.string(Location.file) || undefined,
    function: location.string(Location.function) || undefined,
    line: location.int(Location.line) || undefined,
  };
}

const idOf = (entry: Message): bigint => entry.unsigned(InternedEntry.id) ?? 0n;

const TEXT_TABLES = [
  Interned.categories,
  Interned.eventNames,
  Interned.annotationNames,
  Interned.annotationStrings,
  Interned.logBodies,
  Interned.gpuNames,
  Interned.computeArgumentNames,
];

export class Sequence {
  readonly clocks = new Map<number, Clock>();
  readonly locations = new Map<bigint | undefined, SourceLocation>();
  readonly gpuCounters = new Map<bigint | undefined, Map<number, CounterSpec>>();
  readonly kernels = new Map<bigint | undefined, Kernel>();
  readonly contextPids = new Map<bigint | undefined, number | undefined>();
  /** The running totals of incremental counters, by track. */
  readonly counterTotals = new Map<bigint, number>();
  defaults: { clock?: number; track?: bigint; extraTracks?: bigint[]; extraDoubleTracks?: bigint[] } = {};
  /** The last thread described, which has the events that name no track. Older writers count microseconds from it. */
  thread?: { pid: number; tid: number; runningUs: bigint };
  private readonly texts = new Map<number, Map<bigint | undefined, string>>();
  isIntact = false;

  constructor(
    readonly machine: number,
    private readonly budget: Budget,
  ) {}

  text(table: number, id: bigint | undefined): string | undefined {
    return this.texts.get(table)?.get(id);
  }

  /** Returns false for a packet that needs state which was lost, as when a ring buffer wrapped. */
  update(packet: Message): boolean {
    const flags = packet.int(Packet.flags) ?? 0;
    if (flags & SequenceFlag.stateCleared || packet.int(Packet.stateCleared)) this.clear();
    else if (packet.int(Packet.previousDropped)) this.isIntact = false;

    const defaults = packet.message(Packet.defaults);
    if (defaults) this.readDefaults(defaults);
    for (const interned of packet.messages(Packet.interned)) this.intern(interned);
    return this.isIntact || !(flags & SequenceFlag.needsState);
  }

  private clear(): void {
    const { texts, locations, gpuCounters, kernels, contextPids, counterTotals } = this;
    for (const table of [texts, locations, gpuCounters, kernels, contextPids, counterTotals]) table.clear();
    this.defaults = {};
    this.isIntact = true;
  }

  private readDefaults(defaults: Message): void {
    const event = defaults.message(Defaults.trackEvent);
    this.defaults = {
      clock: defaults.int(Defaults.clock),
      track: event?.unsigned(TrackEvent.track),
      extraTracks: event?.ids(TrackEvent.extraTracks),
      extraDoubleTracks: event?.ids(TrackEvent.extraDoubleTracks),
    };
  }

  private intern(interned: Message): void {
    for (const table of TEXT_TABLES)
      for (const entry of interned.messages(table)) {
        const text = entry.string(InternedEntry.text) ?? '';
        this.budget.chargeObject(text);
        memoised(this.texts, table, () => new Map<bigint | undefined, string>()).set(idOf(entry), text);
      }
    for (const entry of interned.messages(Interned.locations)) {
      const location = readLocation(entry);
      this.budget.chargeObject(location.file ?? '', location.function ?? '');
      this.locations.set(idOf(entry), location);
    }
    for (const entry of interned.messages(Interned.gpuCounters)) {
      this.budget.chargeObject();
      const descriptor = entry.message(InternedGpuCounters.descriptor);
      const specs = counterSpecs(descriptor, entry.int(InternedGpuCounters.gpu) ?? 0, this.budget);
      this.gpuCounters.set(idOf(entry), new Map(specs));
    }
    for (const entry of interned.messages(Interned.kernels)) {
      const kernel = readKernel(entry, this);
      this.budget.chargeObject(kernel.name ?? '', kernel.lines.join());
      this.kernels.set(idOf(entry), kernel);
    }
    for (const entry of interned.messages(Interned.graphicsContexts)) {
      this.budget.chargeObject();
      this.contextPids.set(idOf(entry), entry.int(GraphicsContext.pid) || undefined);
    }
  }
}
