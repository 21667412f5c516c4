import type { Nanoseconds } from '../../../protocol/capture';
import type { ExplainedLimit, Limit, Missing, WaitSite } from '../../../protocol/limit';
import type { FrameModel } from '../../frames/frame-model';
import { limitOf } from '../../frames/limit';
import { sumOf } from '../../frames/medians';
import { lengthOf } from '../../frames/spans';

export function explainedLimitOf(model: FrameModel): ExplainedLimit {
  const limit = limitOf(model);
  const { renderThreadBusyNs, busiestQueueNs } = limit;
  const beside = renderThreadBusyNs ? ` The render thread takes ${time(renderThreadBusyNs)} a frame.` : '';
  const queues = busiestQueueNs
    ? ` The GPU's queues overlap, and the busiest works ${time(busiestQueueNs)}.`
    : '';
  return { ...limit, explanation: sentenceOf(limit, model) + queues + beside };
}

const meanFrameNs = ({ sample }: FrameModel): Nanoseconds =>
  sumOf(sample.rows.map((row) => lengthOf(sample.periodOf(row)))) / sample.rows.length;

/** Three digits tell 16.7 ms from 17. */
function time(ns: Nanoseconds): string {
  const [value, unit] = ns < 1e9 ? [ns / 1e6, 'ms'] : [ns / 1e9, 's'];
  return `${Number(value.toPrecision(value < 1 ? 2 : 3))} ${unit}`;
}

const withArticle = (figure: string): string => `${/^(8|1[18]\b)/.test(figure) ? 'an' : 'a'} ${figure}`;

export const placeOf = ({ zone }: WaitSite): string => (zone === null ? 'outside any zone' : `in ${zone}`);

/** The GPU's median exceeds the frame's by this much only where frames are uneven, or the CPU runs ahead. */
const UNEVEN = 1.05;
/** The zones of a GPU that is the limit cover less of the frame than this only if some are missing. */
const PARTLY_MARKED = 0.75;

const ADVICE: Record<Missing, string> = {
  frames: 'Record more frames: a wait shows only by how it varies.',
  'exact-times':
    'The file has rounded the starts of its zones, so its frames are wrong. Fix what the findings report.',
  'gpu-zones': 'Without GPU zones, a wait for the GPU looks like work. Put one around each pass.',
  'gpu-times': 'Most frames have GPU zones without times. Fix what the findings report.',
  'gpu-clock':
    "The GPU's clock is not the CPU's, so waits cannot be seen. Calibrate the GPU context, or apply the repair if a finding offers one.",
  'cpu-zones':
    "Most of the frame is in no CPU zone. Put zones around the frame's work, its fence wait and its present.",
  'awaited-work':
    'Unless that is a frame limiter, put zones around the work that it waits for, on the GPU or on another thread.',
  'wait-zone': "Frames come at a display's rate, but no zone shows a wait for it. Put one around present.",
};

function sentenceOf(limit: Limit, model: FrameModel): string {
  const meanNs = meanFrameNs(model);
  const { verdict, frameNs, cpuBusyNs, gpuBusyNs, wait, thread, headroomNs, missing } = limit;
  const busy = [
    ...(gpuBusyNs === null ? [] : [`the GPU works ${time(gpuBusyNs)}`]),
    ...(cpuBusyNs === null ? [] : [`the CPU works ${time(cpuBusyNs)}`]),
  ];
  const load = (parts: string[]): string =>
    parts.length === 0
      ? `a frame takes ${time(frameNs)}`
      : `of ${withArticle(time(frameNs))} frame, ${parts.join(' and ')}`;
  const waits = wait && `waits ${time(wait.waitNs)} ${placeOf(wait)}`;
  const thenWaits = waits ? `, then ${waits}` : '';
  switch (verdict) {
    case 'gpu':
      if (gpuBusyNs! > UNEVEN * Math.max(frameNs, meanNs))
        return `GPU-bound: the CPU runs ahead and submits a frame every ${time(frameNs)}, but the GPU works ${time(gpuBusyNs!)} on each.`;
      if (gpuBusyNs! > UNEVEN * frameNs)
        return `GPU-bound: frames are uneven, with a median of ${time(frameNs)}, and for each ${busy.join(' and ')}${thenWaits}.`;
      if (gpuBusyNs! < PARTLY_MARKED * Math.min(frameNs, meanNs))
        return `GPU-bound: ${load(busy)}${thenWaits}. The rest of the GPU's time is in no zone.`;
      return `GPU-bound: ${load(busy)}${thenWaits}.`;
    case 'cpu':
      return `CPU-bound: ${load(thread === undefined ? busy.toReversed() : busy)}${thenWaits}${waits ? ` for ${thread!}` : ''}.`;
    case 'serial':
      return `Serial: ${load(busy)}, but not at once, because the CPU ${waits ?? 'waits'} until the GPU has run out of work.`;
    case 'paced':
      return `Paced at ${Number((1e9 / frameNs).toPrecision(3))} Hz with ${time(headroomNs!)} of headroom${gpuBusyNs === null ? ' on the CPU' : ''}: ${load(busy)}${thenWaits}.`;
    case 'unknown': {
      if (missing === 'exact-times') return `The limit is unknown. ${ADVICE[missing]}`;
      if (missing === 'cpu-zones' && model.set.isUntraced)
        return `The limit is unknown: ${load([])}, and the app's threads were not traced.`;
      if (thread !== undefined)
        return `The limit is ${thread}, which is never idle: ${load([])}. Whether it works or waits for the GPU is unknown.`;
      if (missing === 'gpu-zones' && gpuBusyNs === null && model.set.laterThreads)
        return `The limit is unknown: ${load(busy)}, and the browser's trace has no times of the GPU.`;
      if (missing === 'gpu-zones' && gpuBusyNs !== null)
        return `The limit is unknown: ${load([`GPU zones cover ${time(gpuBusyNs)}`])}, but the GPU may be busy between them, with passes that have no zone. Put one around each pass.`;
      // Without a verdict, what is counted as the CPU's work may be waiting.
      const known =
        missing === 'awaited-work'
          ? `${load(busy)}${thenWaits}`
          : load(gpuBusyNs === null || missing === 'gpu-times' ? [] : busy.slice(0, 1));
      return `The limit is unknown: ${known}. ${ADVICE[missing!]}`;
    }
  }
}
