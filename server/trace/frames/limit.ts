/** What limits an ordinary frame. */

import type { Nanoseconds } from '../../protocol/capture';
import type { Awaited, Limit, Missing, WaitSite } from '../../protocol/limit';
import { NONE } from '../model/trace';
import { type FrameModel, timeIn } from './frame-model';
import { isCommonRate } from './pacing';
import { segmentsOf } from './segments';
import { lengthOf, overlapOf, siteOf, spanAt } from './spans';
import { deviationOf, medianOf, sumOf } from './medians';
import type { Wait } from './waits';

const FEWEST_FRAMES = 3;
// Shares of the frame.
/** A GPU this busy is the limit if the CPU waits at all, and at the second figure whatever the CPU does. */
const GPU_FULL = { awaited: 0.9, always: 0.97 };
const LEAST_WAIT = 0.02;
/** Less is not worth a verdict of its own. */
const LARGE_WAIT = 0.1;
const MOST_UNZONED = 0.5;
const OFF_BEAT = 0.05;
/** No loop that runs free is this steady. */
const STEADY = 0.002;

type Judgement = Omit<Limit, 'frameNs' | 'cpuBusyNs' | 'gpuBusyNs'>;

/** The medians of the sampled frames on the GPU. */
interface GpuLoad {
  busyNs: Nanoseconds;
  /** Without the time that lies in no pass. */
  passesNs: Nanoseconds;
  missing?: Missing;
}

export function limitOf(model: FrameModel): Limit {
  const { sample, ownTrack, set } = model;
  const gpu = gpuLoadOf(model);
  const own = ownTrack === NONE ? undefined : new ThreadLoad(model, ownTrack);
  const cpuBusyNs =
    own &&
    medianOf(
      sample.ordinary.map(
        (row, at) => lengthOf(spanAt(set.frames, row)) - timeIn(own.waits[at]!, spanAt(set.frames, row)),
      ),
    );
  return {
    ...judge(model, gpu, own),
    frameNs: sample.typicalNs,
    cpuBusyNs: cpuBusyNs ?? null,
    gpuBusyNs: gpu.busyNs > 0 ? gpu.busyNs : null,
  };
}

const unknown = (missing: Missing, wait?: WaitSite): Judgement => ({ verdict: 'unknown', missing, wait });

function judge(model: FrameModel, gpu: GpuLoad, thread?: ThreadLoad, isOwn = true): Judgement {
  const frameNs = model.sample.typicalNs;
  if ((model.whole ?? model).rows.length < FEWEST_FRAMES) return unknown('frames');
  // Queues whose clocks disagree have no union, which shows as more work than fits in a frame.
  const isPossible = !gpu.missing || gpu.busyNs <= (1 + LARGE_WAIT) * frameNs;
  const isGpuFull = (share: number): boolean => isPossible && gpu.busyNs >= share * frameNs;
  if (!thread) return isGpuFull(GPU_FULL.awaited) ? { verdict: 'gpu' } : unknown('cpu-zones');

  const shareOf = (...awaited: Awaited[]): number => thread.waitingFor(awaited) / frameNs;
  if (shareOf('display') >= LEAST_WAIT && thread.isOnBeat() && gpu.passesNs < GPU_FULL.always * frameNs) {
    const headroomNs = Math.min(thread.waitingFor(['display']), frameNs - gpu.passesNs);
    return { verdict: 'paced', wait: thread.mainWait('display'), headroomNs };
  }
  const waits = shareOf('gpu', 'display', 'thread', 'unknown') >= LEAST_WAIT;
  const wait = thread.mainWait('gpu');
  if (isGpuFull(waits ? GPU_FULL.awaited : GPU_FULL.always)) return { verdict: 'gpu', wait };
  // The GPU is not idle for want of work while it has more queued, though its zones may not cover all of that.
  if (shareOf('gpu') >= LEAST_WAIT && thread.leavesWorkQueued()) return { verdict: 'gpu', wait };
  if (shareOf('gpu') >= LARGE_WAIT) return gpu.missing ? unknown(gpu.missing) : { verdict: 'serial', wait };

  if (isOwn && shareOf('thread') >= LARGE_WAIT) {
    const { track } = thread.longest('thread')!;
    const other = judge(model, gpu, new ThreadLoad(model, track!), false);
    if (other.verdict !== 'cpu') return other;
    return { verdict: 'cpu', thread: model.trace.tracks[track!]!.name, wait: thread.mainWait('thread') };
  }
  if (gpu.missing) return unknown(gpu.missing);
  if (shareOf('unknown', 'display') >= LARGE_WAIT)
    return unknown('awaited-work', thread.mainWait('unknown') ?? thread.mainWait('display'));
  if (isOwn && thread.unzonedNs() > MOST_UNZONED * frameNs) return unknown('cpu-zones');
  const deviationNs = deviationOf(model.sample.rows.map((row) => lengthOf(model.sample.periodOf(row))));
  return isCommonRate(frameNs) && deviationNs < STEADY * frameNs ? unknown('wait-zone') : { verdict: 'cpu' };
}

function gpuLoadOf({ gpu, sample }: FrameModel): GpuLoad {
  const all = sample.ordinary.map((row) => gpu.of(row));
  const whole = all.filter(({ isIncomplete }) => !isIncomplete);
  const isIncomplete = 2 * whole.length < all.length;
  const frames = isIncomplete ? all : whole;
  const busyNs = medianOf(frames.map((frame) => frame.busyNs));
  const passesNs = medianOf(frames.map((frame) => frame.busyNs - frame.unzonedNs));
  if (isIncomplete) return { busyNs, passesNs, missing: 'gpu-times' };
  if (busyNs === 0) return { busyNs, passesNs, missing: 'gpu-zones' };
  return { busyNs, passesNs, missing: gpu.sharesCpuClock ? undefined : 'gpu-clock' };
}

/** One thread in the sampled frames. */
class ThreadLoad {
  /** For each sampled frame. */
  readonly waits: Wait[][];

  constructor(
    private readonly model: FrameModel,
    private readonly track: number,
  ) {
    this.waits = model.sample.ordinary.map((row) => model.waitsOf(track).in(row));
  }

  waitingFor(awaited: Awaited[]): Nanoseconds {
    return this.medianTime((wait) => awaited.includes(wait.on));
  }

  /** A typical wait of the zone that waits longest for this. */
  longest(awaited: Awaited): Wait | undefined {
    const byZone = new Map<number, Wait[]>();
    for (const wait of this.waits.flat().filter(({ on }) => on === awaited))
      (byZone.get(this.keyOf(wait)) ?? byZone.set(this.keyOf(wait), []).get(this.keyOf(wait))!).push(wait);
    const worth = (waits: Wait[]): Nanoseconds => waits.length * medianOf(waits.map(lengthOf));
    const [waits] = [...byZone.values()].sort((a, b) => worth(b) - worth(a));
    return waits?.sort((a, b) => lengthOf(a) - lengthOf(b))[waits.length >> 1];
  }

  mainWait(awaited: Awaited): WaitSite | undefined {
    const wait = this.longest(awaited);
    const waitNs =
      wait && this.medianTime((each) => each.on === awaited && this.keyOf(each) === this.keyOf(wait));
    return waitNs ? waitSiteOf(this.model, this.track, wait, waitNs) : undefined;
  }

  /** A zone that waits for the display in one scene may be all work in another. */
  isOnBeat(): boolean {
    const beats = this.model.sample.typicalNs / this.longest('display')!.periodNs!;
    return Math.abs(beats - Math.round(beats)) <= OFF_BEAT;
  }

  /** Whether, when its waits for the GPU begin, a later frame has mostly been recorded already. */
  leavesWorkQueued(): boolean {
    const { gpu, set } = this.model;
    const waits = this.waits
      .flat()
      .filter(({ gpuFrame }) => gpuFrame && gpuFrame.row + 1 < set.frames.length);
    const queued = waits.filter(
      ({ gpuFrame, startNs }) => (gpu.of(gpuFrame!.row + 1).work[0]?.submittedNs ?? NaN) < startNs,
    );
    return 2 * sumOf(queued.map(lengthOf)) > sumOf(waits.map(lengthOf));
  }

  /** Work in no zone, or only in one that spans the frame. */
  unzonedNs(): Nanoseconds {
    const { trace, sample, set } = this.model;
    const { zones } = trace.tracks[this.track]!;
    return medianOf(
      sample.ordinary.map((row, at) => {
        const [frame, period] = [spanAt(set.frames, row), sample.periodOf(row)];
        const spansFrame = (zone: number): boolean =>
          overlapOf(spanAt(zones, zone), frame) === lengthOf(frame);
        const unzoned = segmentsOf(zones, period).filter(({ zone }) => zone === NONE || spansFrame(zone));
        return sumOf(unzoned.map((segment) => overlapOf(segment, period) - timeIn(this.waits[at]!, segment)));
      }),
    );
  }

  private medianTime(counts: (wait: Wait) => boolean): Nanoseconds {
    const { sample } = this.model;
    return medianOf(
      sample.ordinary.map((row, at) => timeIn(this.waits[at]!.filter(counts), sample.periodOf(row))),
    );
  }

  private keyOf({ zone }: Wait): number {
    return zone === NONE ? NONE : this.model.keyOf({ track: this.track, zone });
  }
}

export function waitSiteOf(
  model: FrameModel,
  track: number,
  { on, zone }: Wait,
  waitNs: Nanoseconds,
): WaitSite {
  if (zone === NONE) return { zone: null, on, waitNs };
  const site = siteOf(model.trace, { track, zone });
  const { name, file, line } = model.trace.sites[site]!;
  const isNumbered = model.keyOf({ track, zone }) !== site;
  return {
    zone: isNumbered ? name.replace(/[ _#:=-]*\d+$/, '') : name,
    file,
    line,
    section: { track, zone },
    on,
    waitNs,
  };
}
