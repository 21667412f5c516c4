import type { Nanoseconds } from '../../../protocol/capture';
import { isPossibleTime } from '../../model/limits';
import type { TableBuilder } from '../../model/table';
import { NONE, type Zones } from '../../model/trace';
import { addGpuTrack } from '../tracy/gpu-zones';
import { Ticks } from './clock';
import { EndThreads } from './end-threads';
import { GpuClock } from './gpu-clock';
import { addStrayEnds, fillGpuTrack } from './gpu-track';
import { forAll, type Part } from './handlers';
import { pairGpuEvents } from './pairing';
import { GPU_EVENTS } from './pairing/gpu-events';
import type { Reading } from './reading';
import { assignTimestamps, TIMESTAMPS } from './timestamps';

/** Offsets in the events that begin and end a zone. */
enum Offset {
  cpuTime = 0,
  thread = 8,
  query = 12,
  context = 14,
  location = 15,
}

/** What pairing and nesting need for each event while they work. */
const WORKING_BYTES = 64;

interface Context {
  name: string;
  api: number;
  madeNs?: Nanoseconds;
  /** One thread's zones can overtake another's announcement of the context. Their timestamps wait for it. */
  clock?: GpuClock;
  waiting: Ticks[];
  isSerial: boolean;
  /** The CPU time of its latest begin or end. */
  nowNs: Nanoseconds;
  gpuEvents: TableBuilder<typeof GPU_EVENTS>;
  stamps: TableBuilder<typeof TIMESTAMPS>;
}

/** Keeps each context's begins, ends and timestamps apart until all are there, and only then pairs them. */
export function gpuZones(reading: Reading): Part {
  const { builder, events, clock, names, locations, threads } = reading;
  const contexts: Context[] = [];
  const byId: (Context | undefined)[] = [];
  const gpuTicks = new Ticks();

  function addContext(id: number): Context {
    const [gpuEvents, stamps] = [builder.table(GPU_EVENTS), builder.table(TIMESTAMPS)];
    byId[id] = { name: '', api: 0, waiting: [], isSerial: true, nowNs: 0, gpuEvents, stamps };
    contexts.push(byId[id]);
    return byId[id];
  }
  const contextAt = (offset: number): Context => byId[events.u8(offset)] ?? addContext(events.u8(offset));
  const ticksAt = (offset: number): Ticks => new Ticks().addField(events, offset);

  function addEvent(location: number, isSerial: boolean): void {
    const context = contextAt(Offset.context);
    const id = events.u32(Offset.thread);
    const row = context.gpuEvents.addRow();
    const { site, thread, cpu, query } = context.gpuEvents.columns;
    site[row] = location;
    query[row] = events.u16(Offset.query);
    cpu[row] = context.nowNs = clock.next(isSerial ? clock.serial : clock.thread, Offset.cpuTime);
    // Outside the serial queue an event need not name its thread, since it comes in that thread's batch.
    if (!isSerial && id === 0) thread[row] = threads.current.index;
    else thread[row] = id === 0 && location === NONE ? NONE : threads.byId(id).index;
    context.isSerial &&= isSerial;
  }
  const staticLocation = (): number => locations.ofAddress(events.address(Offset.location));

  return {
    handlers: {
      GpuNewContext() {
        const [id, madeNs] = [events.u8(24), clock.at(0)];
        // An on-demand client can announce a context twice.
        if (byId[id]?.madeNs === madeNs) return;
        const context = byId[id] && !byId[id].clock ? byId[id] : addContext(id);
        const period = events.f32(20);
        context.api = events.u8(26);
        context.clock = new GpuClock(period, ticksAt(8), madeNs);
        context.madeNs = madeNs;
        context.waiting.splice(0).forEach((ticks, row) => {
          context.stamps.columns.time[row] = context.clock!.toNs(ticks, 0);
        });
      },
      GpuContextName() {
        contextAt(0).name = names.take();
        builder.budget.chargeObject(contextAt(0).name);
      },
      GpuCalibration: () => contextAt(24).clock?.calibrate(ticksAt(0), clock.at(8), events.i64(16)),
      GpuTimeSync: () => contextAt(16).clock?.synchronise(ticksAt(0), clock.at(8)),
      GpuTime() {
        const context = contextAt(10);
        const row = context.stamps.addRow();
        const { time, query, after } = context.stamps.columns;
        gpuTicks.addField(events, 0);
        time[row] = context.clock?.toNs(gpuTicks, context.nowNs) ?? NaN;
        query[row] = events.u16(8);
        after[row] = context.gpuEvents.length;
        if (context.clock) return;
        builder.budget.chargeObject();
        context.waiting.push(gpuTicks.copy());
      },
      ...forAll(['GpuZoneBegin', 'GpuZoneBeginCallstack'], () => addEvent(staticLocation(), false)),
      ...forAll(['GpuZoneBeginSerial', 'GpuZoneBeginCallstackSerial'], () =>
        addEvent(staticLocation(), true),
      ),
      ...forAll(['GpuZoneBeginAllocSrcLoc', 'GpuZoneBeginAllocSrcLocCallstack'], () =>
        addEvent(locations.take(), false),
      ),
      ...forAll(['GpuZoneBeginAllocSrcLocSerial', 'GpuZoneBeginAllocSrcLocCallstackSerial'], () =>
        addEvent(locations.take(), true),
      ),
      GpuZoneEnd: () => addEvent(NONE, false),
      GpuZoneEndSerial: () => addEvent(NONE, true),
    },

    finish() {
      Object.assign(builder.notes, {
        hasByteContextIds: true,
        allowsPostedZones: true,
        arePairsSettled: true,
      });
      const cpuZones = threads.all.map(({ track }) => track?.zonesSoFar());
      contexts.forEach((context, index) => addContextTrack(reading, context, index, cpuZones));
    },
  };
}

function addContextTrack(
  { builder, welcome: { onDemand }, clock, locations }: Reading,
  { name, api, isSerial, ...tables }: Context,
  index: number,
  cpuZones: (Zones | undefined)[],
): void {
  const { track, areSubmissions } = addGpuTrack(builder, name, api, index);
  const [gpuEvents, stamps] = [tables.gpuEvents.finish(), tables.stamps.finish()];
  builder.budget.charge(WORKING_BYTES * gpuEvents.length);
  locations.toSites(gpuEvents.site, 'gpu');
  stamps.time.forEach((time, row) => isPossibleTime(time) || (stamps.time[row] = NaN));
  const unpairedCount = assignTimestamps(gpuEvents, stamps, { isSerial, isOnDemand: onDemand !== undefined });
  builder.skip('GPU timestamps of no zone', unpairedCount);

  const connectedNs = onDemand && clock.toNs(Ticks.of(onDemand.ticks));
  const endThreads = new EndThreads(gpuEvents, cpuZones);
  const pairing = pairGpuEvents(gpuEvents, endThreads, connectedNs);
  fillGpuTrack(track, pairing, endThreads, areSubmissions);
  addStrayEnds(builder, pairing, connectedNs);
  builder.budget.charge(-WORKING_BYTES * gpuEvents.length);
}
