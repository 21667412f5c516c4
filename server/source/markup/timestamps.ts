/** The calls that write one timestamp. They are no markup, but an engine's own profiler makes zones of them. */

import { type Api, type CallForm, type Contract, warning } from './api';

export const TIMER: Contract = {
  unclosed: warning('Its second timestamp is not written, so its time is lost or comes out wrong.'),
  unmatched: warning('Its timestamp ends no zone, or an outer one, whose time comes out wrong.'),
};

/** Calls that fetch the results of queries. */
export const READS_BACK = /GetData|Query_?Pool_?Results|Get_?Query_?(?:Object|Parameter|Result)/i;

/** The pipeline stages at which Vulkan's timers take their first timestamp, and their second. */
export const STAGES = { begin: /top_?of_?pipe/i, end: /bottom_?of_?pipe|all_?commands/i };

/** Methods of containers that serve as a stack. */
export const PUSHES = 'push(?:_?back)?|emplace(?:_?back)?|add(?:one)?|append';
export const POPS = 'pop(?:_?back)?|remove_?last';

/** @param query The position of the query or its index. */
const write = (names: string, query: number, details: Partial<CallForm> = {}): CallForm => ({
  role: 'timestamp',
  names,
  target: query,
  argumentCount: [query + 1, query + 1],
  ...details,
});

/** Direct3D 11 writes a timestamp by ending a query. In a search of a file's text, `End` counts only on a context. */
const END_ON_CONTEXT = String.raw`End\b(?<=(?:^|[cC](?:ontext|tx)\w{0,20}(?:\[\w{1,30}\]|\(\))?(?:->|\.))End)`;

const WRITE = '[wW]rite_?[tT]imestamp';

export const TIMESTAMPS: Api = {
  title: 'Timestamp queries',
  contract: TIMER,
  calls: [
    write(`\\w*[cC]md_?${WRITE}2?(?:KHR|_khr)?`, 3),
    write(`${WRITE}2?(?:KHR)?`, 2, { method: true }),
    write(`\\w*Encoder${WRITE}`, 2),
    write(`${WRITE}(?:IntoHeap)?`, 1, { method: true }),
    write('sampleCountersInBuffer', 1, { argumentCount: [3, 3] }),
    write('EndQuery', 2, { argument: [1, /^(?!.*(?:OCCLUSION|STATISTICS))/i] }),
    write(END_ON_CONTEXT, 0, { on: /context|ctx/i, method: true }),
    write('\\w*[qQ]uery_?[cC]ounter(?:EXT|ARB)?', 0, { argumentCount: [2, 2], argument: [1, /timestamp/i] }),
  ],
};
