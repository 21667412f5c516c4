/** GPU clocks that are never calibrated, and run late by too little for a finding. */

import { describe, expect, test } from 'vitest';
import { frameModelOf } from '../../../server/trace/frames/frame-model';
import { limitOf } from '../../../server/trace/frames/limit';
import { findOutliers } from '../../../server/trace/queries/slow-frames/explainer';
import { type Loop, traceOfLoop } from '../render-loop';
import { generate, SEEDS } from './generate';

const SPIKE_FRAME = 60;

async function verdictAndCause(loop: Loop, spikeMs: number): Promise<(string | undefined)[]> {
  const extraMs = (zone: string, frame: number): number =>
    zone === 'shadows' && frame === SPIKE_FRAME ? spikeMs : 0;
  const trace = await traceOfLoop({ ...loop, hasSubmissions: true, rename: undefined, extraMs });
  const set = trace.frameSets[0]!;
  const [slowest] = findOutliers(trace, set).sort((a, b) => b.durationNs - a.durationNs);
  return [limitOf(frameModelOf(trace, set)).verdict, slowest?.causes[slowest.mainCause ?? -1]?.zone];
}

describe.each(['gpu', 'cpu', 'serial', 'paced'])('a loop whose limit is %s', (kind) => {
  test.each(SEEDS)('keeps its verdict and causes with a clock that is 3 ms late (%i)', async (seed) => {
    const { loop, frameMs } = generate(kind, seed);
    expect(await verdictAndCause({ ...loop, gpuClockOffsetMs: 3 }, 4 * frameMs)).toEqual([kind, 'shadows']);
  });
});

test('a clock that gains 10 ms over the capture is followed from end to end', async () => {
  const loop = { frames: 1000, cpu: { update: 5 }, gpu: { shadows: 5 }, readsBack: true };
  const trace = await traceOfLoop({ ...loop, gpuClockDrift: 0.001 });
  const model = frameModelOf(trace, trace.frameSets[0]!);
  const parts = [model, model.within(5, 60)!, model.within(940, 995)!];
  expect(parts.map((part) => limitOf(part).verdict)).toEqual(['serial', 'serial', 'serial']);
});
