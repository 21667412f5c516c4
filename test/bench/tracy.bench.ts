import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sharedData } from '../shared-data';
import type { Benchmark } from './benchmark';
import { findProgram, run, runProduct } from './processes';

const CAPTURE = 'traces/tracy/large-10m-0.14.0.tracy';

/** From a capture of 10 million zones to the statistics of each. */
const tracy: Benchmark = {
  name: 'tracy',
  peer: 'tracy-csvexport',
  must: { time: 1.6, memory: 1.1 },
  goal: { time: 1, memory: 0.7 },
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

/** The CSV has no limit, and is otherwise the same work. */
const frameModel: Benchmark = {
  name: 'frame-model',
  peer: 'summary --format csv',
  must: { time: 1.1 },
  rounds: 15,
  async prepare() {
    const capture = sharedData(CAPTURE);
    if (!existsSync(capture)) return { missing: `set GPU_ZONES_DATA to a folder that has ${CAPTURE}` };
    return {
      product: () => runProduct('summary', capture),
      peer: () => runProduct('summary', capture, '--format', 'csv'),
    };
  },
};

export const benchmarks = [tracy, frameModel];
