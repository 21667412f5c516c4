import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readCapture } from '../../server/cli/read-capture';
import { frameModelOf } from '../../server/trace/frames/frame-model';
import { leadingFrameSet } from '../../server/trace/frames/frame-sets';
import { limitOf } from '../../server/trace/frames/limit';
import { assignToFrames } from '../../server/trace/frames/membership';
import { sharedData } from '../shared-data';
import { type Benchmark, percentile, timed } from './benchmark';
import { findProgram, run, runProduct } from './processes';

const CAPTURE = 'traces/tracy/large-10m-0.14.0.tracy';

/** From a capture of 10 million zones to the statistics of each. */
const tracy: Benchmark = {
  name: 'tracy',
  peer: 'tracy-csvexport',
  must: { time: 2.5, memory: 1.5 },
  goal: { time: 1, memory: 1 },
  rounds: 9,
  async prepare() {
    const capture = sharedData(CAPTURE);
    if (!existsSync(capture)) return { missing: `set GPU_ZONES_DATA to a folder that has ${CAPTURE}` };
    const product = () => runProduct('summary', capture);
    const exporter = findProgram('tracy-csvexport', 'TRACY_CSVEXPORT');
    if (exporter) return { product, peer: () => run(exporter, [capture]) };

    const script = join(import.meta.dirname, 'tracy-expand.mjs');
    return {
      product,
      peerName: 'zstddec, only expanding (TRACY_CSVEXPORT is not set)',
      // It keeps nothing, so its memory is no measure.
      peer: () => ({ ms: run(process.execPath, [script, capture]).ms }),
    };
  },
};

/** One round, since only the first run of the model is as cold as the command's. */
const frameModel: Benchmark = {
  name: 'frame-model',
  peer: 'the rest of summary',
  must: { time: 0.1 },
  rounds: 1,
  async prepare() {
    const capture = sharedData(CAPTURE);
    if (!existsSync(capture)) return { missing: `set GPU_ZONES_DATA to a folder that has ${CAPTURE}` };
    const { trace } = await readCapture(capture, {});
    const set = leadingFrameSet(trace)!;
    const model = await timed(() => {
      assignToFrames(trace, set);
      limitOf(frameModelOf(trace, set));
    });
    const whole = Array.from({ length: 5 }, () => runProduct('summary', capture).ms);
    return { product: () => model, peer: () => ({ ms: percentile(whole, 50) - model.ms }) };
  },
};

export const benchmarks = [tracy, frameModel];
