import { serialize } from 'node:v8';
import type { ZoneKind } from '../../server/protocol/capture';
import { examine } from '../../server/trace/checks/examine';
import { openCapture } from '../../server/trace/importers/open-capture';
import type { Trace } from '../../server/trace/model/trace';
import { CallTreeAnswers } from '../../server/trace/queries/call-tree/call-tree-answers';
import { ComparisonAnswers } from '../../server/trace/queries/comparison/comparison-answers';
import { summarise } from '../../server/trace/queries/statistics/summary';
import { hasSharedData, sharedData } from '../shared-data';
import { type Benchmark, timed } from './benchmark';

const FIRST_PAGE = { order: { column: 'Total', descending: true }, offset: 0, limit: 100 } as const;

/** Queries keep what they work out of a trace, so each run gets one that they have not met. */
const unseen = (trace: Trace): Trace => ({
  ...trace,
  sites: [...trace.sites],
  tracks: trace.tracks.map((track) => ({ ...track, zones: { ...track.zones } })),
  frameSets: trace.frameSets.map((set) => ({ ...set })),
});

/** Each kind's rows and flame graph, in both directions. Returns the size of the largest reply. */
function askForAll(trace: Trace): number {
  const answers = new CallTreeAnswers(trace, new ComparisonAnswers(trace));
  const kinds = new Set<ZoneKind>(trace.tracks.map(({ kind }) => kind));
  const replies = [...kinds].flatMap((kind) =>
    (['top-down', 'bottom-up'] as const).flatMap((direction) => {
      const view = { scope: { type: 'time' }, kind, direction, filter: '' } as const;
      return [
        answers.callRows({ ...view, ...FIRST_PAGE, opened: [], closed: [] }),
        answers.flameGraph({ ...view, zoom: [] }),
      ];
    }),
  );
  return Math.max(...replies.map((reply) => serialize(reply).length));
}

/** Reading the file is left out. It is the same for both, and would hide the difference. */
const callTree: Benchmark = {
  name: 'call-tree',
  peer: 'summary of the open capture',
  must: { time: 1 },
  rounds: 7,
  async prepare() {
    if (!hasSharedData) return { missing: 'it needs the large captures of GPU_ZONES_DATA' };
    const trace = await openCapture(sharedData('traces/tracy/large-10m-0.14.0.tracy'));
    examine(trace);
    let bytes = 0;
    return {
      product: () => timed(() => (bytes = askForAll(unseen(trace)))),
      peer: () => timed(() => summarise(unseen(trace))),
      finish: async () => ({ remark: `the largest reply is ${Math.ceil(bytes / 1000)} KB.`, met: true }),
    };
  },
};

export const benchmarks = [callTree];
