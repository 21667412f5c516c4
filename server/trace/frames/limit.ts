/** Decides what limits an ordinary frame: the GPU, the CPU, their taking turns, or the display. */

import type { Nanoseconds } from '../../protocol/capture';
import type { Limit, Missing, WaitSite } from '../../protocol/limit';
import { NONE } from '../model/trace';
import type { FrameModel } from './frame-model';
import { busyWithin } from './gpu-waits';
import { isCommonRate, VSYNC_TOLERANCE } from './pacing';
import { gpuTimeOf } from './pipelining';
import { lengthOf } from './spans';
import { deviationOf, medianOf, sumOf } from './medians';
import { ThreadLoad } from './thread-load';
import { isFedByUntracedThread, starvesGpu, trailsByAFrame } from './unmarked-work';
import { zonedWorkOf } from './work';

const FEWEST_FRAMES = 3;
// These are shares of the frame's time.
/**
 * The GPU is the limit if it is busy for `awaited` while the CPU waits at all, or for `always` whatever the CPU does.
 */
const GPU_FULL = { awaited: 0.9, always: 0.97 };
const LEAST_WAIT = 0.02;
/** A shorter wait does not decide the verdict. */
const LARGE_WAIT = 0.1;
/** A wait for the GPU may outlast all of the GPU's work by this much, and still be explained by it. */
const MOST_UNEXPLAINED_WAIT = 0.25;
const MOST_UNZONED = 0.5;
/** Frame times that vary by less than this are being paced. */
const STEADY = 0.002;

type Judgement = Omit<Limit, 'frameNs' | 'cpuBusyNs' | 'gpuBusyNs'>;

/** The medians of the sampled frames on the GPU. */
interface GpuLoad {
  /** What a frame adds to the GPU's time, so without what runs beside the frame before. */
  busyNs: Nanoseconds;
  /** The shortest interval at which the GPU could run such frames. */
  neededNs: Nanoseconds;
  /** `neededNs` without the time that lies in no pass. */
  passesNs: Nanoseconds;
  /** The share of the frame's time in which the GPU works. NaN if it cannot be believed. */
  share: number;
  /** The share in which it has no room for more. That is less where a queue runs ahead beside another. */
  fullShare: number;
  missing?: Missing;
}

export function limitOf(model: FrameModel): Limit {
  const { sample, ownTrack } = model;
  const gpu = gpuLoadOf(model);
  const own = ownTrack === NONE ? undefined : new ThreadLoad(model, ownTrack);
  const judgement = judge(model, gpu, own);
  return {
    ...judgement,
    frameNs: judgement.verdict === 'paced' ? sample.beatNs : sample.typicalNs,
    cpuBusyNs: own?.busyNs() ?? null,
    gpuBusyNs: gpu.busyNs > 0 ? gpu.busyNs : null,
    busiestQueueNs: gpu.neededNs < gpu.busyNs - LEAST_WAIT * sample.typicalNs ? gpu.neededNs : undefined,
    renderThreadBusyNs: renderThreadWorkOf(model),
  };
}

/** Of the busiest, where a frame passes through several. */
function renderThreadWorkOf(model: FrameModel): Nanoseconds | undefined {
  const tracks = model.renderTrack === NONE ? model.laterTracks : [model.renderTrack];
  return tracks.length > 0 ? Math.max(...tracks.map((track) => zonedWorkOf(model, track))) : undefined;
}

const unknown = (missing: Missing, wait?: WaitSite): Judgement => ({ verdict: 'unknown', missing, wait });

/** The first rule that holds gives the verdict. `thread` is the frame's own, or one that it waits for. */
function judge(model: FrameModel, gpu: GpuLoad, thread?: ThreadLoad): Judgement {
  if ((model.whole ?? model).rows.length < FEWEST_FRAMES) return unknown('frames');
  if (model.trace.notes.areStartsRounded) return unknown('exact-times');
  if (!thread) return gpu.fullShare >= GPU_FULL.awaited ? { verdict: 'gpu' } : unknown('cpu-zones');
  if (model.set.isUntraced) return unknown('cpu-zones');
  return (
    byDisplay(model, gpu, thread) ??
    byGpu(model, gpu, thread) ??
    byOtherThread(model, gpu, thread) ??
    byOwnWork(model, gpu, thread)
  );
}

function byDisplay(model: FrameModel, gpu: GpuLoad, thread: ThreadLoad): Judgement | undefined {
  if (thread.shareOf('display') < LEAST_WAIT || !thread.isOnVsync()) return undefined;
  const frameNs = model.sample.beatNs;
  if (gpu.passesNs >= GPU_FULL.always * frameNs) return undefined;
  if (!gpu.missing && gpuSetsRate(model)) return { verdict: 'gpu', wait: thread.mainWait('gpu') };
  const busiestNs = Math.max(gpu.passesNs, renderThreadWorkOf(model) ?? 0);
  if (busiestNs >= GPU_FULL.always * frameNs) return undefined;
  // Where frames are long and short by turns, the median wait is off by as much as the median frame.
  const turnNs = frameNs - model.sample.typicalNs;
  const afterGpuNs = gpu.missing ? Infinity : thread.spareAfterGpuNs();
  const headroomNs = Math.min(
    Math.min(thread.waitingFor(['display']), afterGpuNs) + turnNs,
    frameNs - busiestNs,
  );
  const wait = thread.mainWait('display');
  return { verdict: 'paced', wait: wait && { ...wait, waitNs: wait.waitNs + turnNs }, headroomNs };
}

/** A GPU that needs 1.7 intervals makes most frames take two and the rest one, and is never idle. */
function gpuSetsRate(model: FrameModel): boolean {
  const { sample } = model;
  const periodOf = (row: number): Nanoseconds => lengthOf(sample.periodOf(row));
  const rows = sample.rows.filter((row) => periodOf(row) <= (1 + VSYNC_TOLERANCE) * sample.typicalNs);
  const passesNs = medianOf(rows.map((row) => gpuTimeOf(model, row).passesNs));
  return passesNs * rows.length >= GPU_FULL.always * sumOf(rows.map(periodOf));
}

function byGpu(model: FrameModel, gpu: GpuLoad, thread: ThreadLoad): Judgement | undefined {
  const wait = thread.mainWait('gpu');
  const waitingShare = thread.shareOf('gpu');
  const waitsAtAll = thread.shareOf('gpu', 'display', 'thread', 'unknown') >= LEAST_WAIT;
  const share = waitingShare >= LEAST_WAIT ? gpu.share : gpu.fullShare;
  if (share >= (waitsAtAll ? GPU_FULL.awaited : GPU_FULL.always))
    // A render thread may do the waiting for this one.
    return {
      verdict: 'gpu',
      wait: thread.shareOf('thread') > waitingShare ? thread.mainWait('thread') : wait,
    };
  // The GPU is not idle for want of work while it has more queued, though its zones may not cover all of that.
  if (waitingShare >= LEAST_WAIT && thread.leavesWorkQueued()) return { verdict: 'gpu', wait };
  if (waitingShare < LARGE_WAIT) return undefined;
  if (gpu.missing) return unknown(gpu.missing);
  // In a capture with two phases, the GPU may be idle only in the frames that do not wait for it.
  if (
    medianOf(thread.rowsWaitingFor('gpu', LARGE_WAIT).map((row) => runningShareIn(model, row))) >=
    GPU_FULL.always
  )
    return { verdict: 'gpu', wait };
  const isExplained = waitingShare - gpu.share <= MOST_UNEXPLAINED_WAIT;
  if (!isExplained) return unknown('awaited-work', wait);
  return !model.gpu.mayHideWork || starvesGpu(model, thread.track)
    ? { verdict: 'serial', wait }
    : unknown('gpu-zones', wait);
}

/** Whatever limits the thread that the frame waits for limits the frame. */
function byOtherThread(model: FrameModel, gpu: GpuLoad, thread: ThreadLoad): Judgement | undefined {
  if (!thread.marksFrames || thread.shareOf('thread') < LARGE_WAIT) return undefined;
  const track = thread.longest('thread')!.track!;
  const other = judge(model, gpu, new ThreadLoad(model, track));
  const wait = thread.mainWait('thread');
  if (other.verdict === 'cpu') return { verdict: 'cpu', thread: model.trace.tracks[track]!.name, wait };
  return other.wait?.zone === null ? { ...other, wait } : other;
}

/** The CPU is the limit only if no wait can be hiding in what looks like its work. */
function byOwnWork(model: FrameModel, gpu: GpuLoad, thread: ThreadLoad): Judgement {
  const { sample } = model;
  const frameNs = sample.typicalNs;
  if (gpu.missing) {
    const full = model.laterTracks.find((track) => zonedWorkOf(model, track) >= GPU_FULL.awaited * frameNs);
    return {
      ...unknown(gpu.missing),
      thread: full === undefined ? undefined : model.trace.tracks[full]!.name,
    };
  }
  if (thread.shareOf('unknown', 'display', 'gpu') >= LARGE_WAIT)
    return unknown('awaited-work', thread.mainWait('unknown') ?? thread.mainWait('display'));
  if (thread.marksFrames && thread.unzonedNs() > MOST_UNZONED * frameNs) return unknown('cpu-zones');
  if (isFedByUntracedThread(model)) return unknown('cpu-zones');
  if (model.gpu.mayHideWork && gpu.share < GPU_FULL.awaited && trailsByAFrame(model))
    return unknown('gpu-zones');
  const deviationNs = deviationOf(sample.rows.map((row) => lengthOf(sample.periodOf(row))));
  return isCommonRate(frameNs) && deviationNs < STEADY * frameNs ? unknown('wait-zone') : { verdict: 'cpu' };
}

function gpuLoadOf(model: FrameModel): GpuLoad {
  const { gpu, sample } = model;
  const all = sample.ordinary.map((row) => gpu.of(row));
  const whole = all.filter(({ isIncomplete }) => !isIncomplete);
  const isIncomplete = 2 * whole.length < all.length;
  const frames = isIncomplete ? all : whole;
  const times = frames.map(({ row }) => gpuTimeOf(model, row));
  const busyNs = medianOf(times.map((each) => each.addedNs));
  const neededNs = medianOf(times.map((each) => each.neededNs));
  const passesNs = medianOf(times.map((each) => each.passesNs));
  let missing: Missing | undefined;
  if (isIncomplete) missing = 'gpu-times';
  else if (busyNs === 0) missing = 'gpu-zones';
  else if (!gpu.sharesCpuClock) missing = 'gpu-clock';
  // Queues whose clocks disagree have no union, which shows as more work than fits in a frame.
  const backlogShare = backlogShareOf(model);
  const shareOf = (ns: Nanoseconds): number => {
    const share = Math.max(ns / sample.typicalNs, backlogShare);
    return missing && share > 1 + LARGE_WAIT ? NaN : share;
  };
  return { busyNs, neededNs, passesNs, share: shareOf(busyNs), fullShare: shareOf(neededNs), missing };
}

/** Behind a backlog, a frame lasts as long as the work of a much earlier one, which may be heavier than its own. */
const backlogShareOf = (model: FrameModel): number =>
  medianOf(
    model.sample.ordinary.map((row) => (model.gpu.isBehindBacklog(row) ? runningShareIn(model, row) : 0)),
  );

/** The share of a frame's time in which the GPU runs the work of any frame. */
function runningShareIn({ gpu, sample }: FrameModel, row: number): number {
  const period = sample.periodOf(row);
  return busyWithin(period, gpu.during(row, period)) / lengthOf(period) || 0;
}
