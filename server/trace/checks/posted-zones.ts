/**
 * Some programs read the device's timestamps first, and post the zones to the profiler afterwards. Such a zone's CPU
 * time is no submission, and says nothing of the GPU's clock.
 */

import type { Nanoseconds } from '../../protocol/capture';
import { median } from '../model/percentile';
import { partsOf, rangeOf, recordingSpan, type Sample, steadyChange, WANDER_NS } from './lags';
import { MILLISECOND } from './measures';

/**
 * Clocks that were synchronised only once disagree by this much, and a thread that waits for the GPU wakes within it.
 */
const PROMPT_NS = MILLISECOND;
/** A begin and an end this close have no commands between them. */
const INSTANT_NS = MILLISECOND / 100;
const PAUSE_BETWEEN_BATCHES_NS = 2 * MILLISECOND;
/** A batch is posted at least this many times faster than it ran. */
const BATCH_SPEED = 10;
/** One frame's commands are recorded in a burst too, so a batch holds more than that. */
const BATCH_FRAMES = 2;
const BATCH_WITHOUT_FRAMES_NS = 50 * MILLISECOND;
/** Queries are read back within this many frames. */
const READBACK_FRAMES = 8;
const READBACK_WITHOUT_FRAMES_NS = 250 * MILLISECOND;

/**
 * `perhaps` is for zones that seem to be posted a few frames late, since a GPU clock that is early gives the same
 * times.
 */
export type Posted = 'yes' | 'perhaps' | 'no';

export function arePosted(samples: Sample[], frameNs: Nanoseconds | undefined): Posted {
  const ended = samples.filter(({ end }) => !Number.isNaN(end));
  if (ended.length === 0 || samples.some(({ start }) => start < 0)) return 'no';
  const leastBatchNs = frameNs ? BATCH_FRAMES * frameNs : BATCH_WITHOUT_FRAMES_NS;
  const batched = batchesOf(ended).filter((batch) => outruns(batch, leastBatchNs));
  const isBatched = batched.flat().length > ended.length / 2;
  const haveRun = leastDelay(ended) > -(isBatched ? WANDER_NS : PROMPT_NS);
  // Posting that falls ever further behind is a clock that loses time.
  const delays = partsOf(ended).map(leastDelay);
  if (!haveRun || steadyChange(delays) > WANDER_NS) return 'no';
  if (isBatched) return 'yes';
  if (!(median(Float64Array.from(ended, ({ recordingNs }) => recordingNs)) < INSTANT_NS)) return 'no';
  const delayNs = delays.at(-1) ?? leastDelay(ended);
  if (delayNs < PROMPT_NS) return 'yes';
  return delayNs < (frameNs ? READBACK_FRAMES * frameNs : READBACK_WITHOUT_FRAMES_NS) ? 'perhaps' : 'no';
}

/** From a zone's end on the GPU to its begin on the CPU. */
const leastDelay = (samples: Sample[]): Nanoseconds =>
  Math.min(...samples.map(({ submittedAt, end }) => submittedAt - end));

function batchesOf(samples: Sample[]): Sample[][] {
  const batches: Sample[][] = [];
  let lastNs = -Infinity;
  for (const sample of samples) {
    if (sample.submittedAt - lastNs > PAUSE_BETWEEN_BATCHES_NS) batches.push([]);
    batches.at(-1)!.push(sample);
    lastNs = sample.submittedAt;
  }
  return batches;
}

function outruns(batch: Sample[], leastNs: Nanoseconds): boolean {
  return rangeOf(batch.map(({ start }) => start)) > Math.max(leastNs, BATCH_SPEED * recordingSpan(batch));
}
