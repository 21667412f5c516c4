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
import { pairHalves } from './pairing';
import { HALVES } from './pairing/halves';
import type { Reading } from './reading';
import { assignTimestamps, TIMESTAMPS } from './timestamps';

/** Offsets in the events that begin and end a zone. */
enum Half {
  cpuTime = 0,
  thread = 8,
  query = 12,
  context = 14,
  location = 15,
}

/** What pairing and nesting need for each half while they work. */
const WORKING_BYTES = 64;

interface Context {
  name: string;
  api: number;
  madeNs?: Nanoseconds;
  /** One thread's zones can overtake another's announcement of the context. Their timestamps wait for it. */
  clock?: GpuClock;
  waiting: Ticks[];
  isSerial: boolean;
  /** Of its latest half. */
  nowNs: Nanoseconds;
  halves: TableBuilder<typeof HALVES>;
  stamps: TableBuilder<typeof TIMESTAMPS>;
}

/** Keeps each context's begins, ends and timestamps apart until all are there, and only then pairs them. */
export function gpuZones(reading: Reading): Part {
  const { builder, events, clock, names, locations, threads } = reading;
  const contexts: Context[] = [];
  const byId: (Context | undefined)[] = [];
  const gpuTicks = new Ticks();

  function addContext(id: number): Context {
    const [halves, stamps] = [builder.table(HALVES), builder.table(TIMESTAMPS)];
    byId[id] = { name: '', api: 0, waiting: [], isSerial: true, nowNs: 0, halves, stamps };
    contexts.push(byId[id]);
    return byId[id];
  }
  const contextAt = (offset: number): Context => byId[events.u8(offset)] ?? addContext(events.u8(offset));
  const ticksAt = (offset: number): Ticks => new Ticks().addField(events, offset);

  function addHalf(location: number, isSerial: boolean): void {
    const context = contextAt(Half.context);
    const id = events.u32(Half.thread);
    const row = context.halves.addRow();
    const { site, thread, cpu, query } = context.halves.columns;
    site[row] = location;
    query[row] = events.u16(Half.query);
    cpu[row] = context.nowNs = clock.next(isSerial ? clock.serial : clock.thread, Half.cpuTime);
    // Outside the serial queue an event need not name its thread, since it comes in that thread's batch.
    if (!isSerial && id === 0) thread[row] = threads.current.index;
    else thread[row] = id === 0 && location === NONE ? NONE : threads.byId(id).index;
    context.isSerial &&= isSerial;
  }
  const staticLocation = (): number => locations.ofAddress(events.address(Half.location));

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
        after[row] = context.halves.length;
        if (context.clock) return;
        builder.budget.chargeObject();
        context.waiting.push(gpuTicks.copy());
      },
      ...forAll(['GpuZoneBegin', 'GpuZoneBeginCallstack'], () => addHalf(staticLocation(), false)),
      ...forAll(['GpuZoneBeginSerial', 'GpuZoneBeginCallstackSerial'], () => addHalf(staticLocation(), true)),
      ...forAll(['GpuZoneBeginAllocSrcLoc', 'GpuZoneBeginAllocSrcLocCallstack'], () =>
        addHalf(locations.take(), false),
      ),
      ...forAll(['GpuZoneBeginAllocSrcLocSerial', 'GpuZoneBeginAllocSrcLocCallstackSerial'], () =>
        addHalf(locations.take(), true),
      ),
      GpuZoneEnd: () => addHalf(NONE, false),
      GpuZoneEndSerial: () => addHalf(NONE, true),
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
  const [halves, stamps] = [tables.halves.finish(), tables.stamps.finish()];
  builder.budget.charge(WORKING_BYTES * halves.length);
  locations.toSites(halves.site, 'gpu');
  stamps.time.forEach((time, row) => isPossibleTime(time) || (stamps.time[row] = NaN));
  const orphans = assignTimestamps(halves, stamps, { isSerial, isOnDemand: onDemand !== undefined });
  builder.skip('GPU timestamps of no zone', orphans);

  const connectedNs = onDemand && clock.toNs(Ticks.of(onDemand.ticks));
  const endThreads = new EndThreads(halves, cpuZones);
  const pairing = pairHalves(halves, endThreads, connectedNs);
  fillGpuTrack(track, pairing, endThreads, areSubmissions);
  addStrayEnds(builder, pairing, connectedNs);
  builder.budget.charge(-WORKING_BYTES * halves.length);
}
