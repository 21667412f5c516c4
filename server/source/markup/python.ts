import { type Api, BY_HANDLE, type CallForm, pair, withRanges } from './api';
import { GL, WEBGPU } from './cpp/graphics';
import type { Dialect, ThreadBoundary } from './dialect';

/**
 * For a common word: in a search of a file's text, it matches only after the name of its module, or where that
 * module is imported in a way that lets the word stand without it.
 */
const inModule = (module: string, name: string): string =>
  String.raw`^${name}$|${module}(?:\.${name}\b| as | import (?:\*|[\w\s,(]{0,200}\b${name}\b))`;

const NVTX_MODULE = /(?:^|[._])nvtx$/i;
/** The `nvtx` package also has its functions as the methods of a `Domain`. */
const NVTX_OR_DOMAIN = /(?:^|[._])nvtx$|domain(?:\(.*\))?$/i;

const rangeByHandle = (start: string, end: string, module = 'nvtx', on = NVTX_MODULE): CallForm[] => [
  { role: 'begin', names: inModule(module, start), on, name: 0, handle: 'result' },
  { role: 'end', names: inModule(module, end), on, handle: 0 },
];

/** All three libraries call NVTX's C functions, and so share each thread's stack. */
const nvtx = (library: string, start: string, end: string, calls: CallForm[]): Api => ({
  title: `NVTX (${library})`,
  family: 'NVTX',
  contract: withRanges(start, end),
  calls,
});

const NVTX: Api[] = [
  nvtx('PyTorch', 'range_start', 'range_end', [
    ...pair('range_push', 'range_pop', { on: NVTX_MODULE, name: 0 }),
    { role: 'guard', names: inModule('nvtx', 'range'), on: NVTX_MODULE, name: 0 },
  ]),
  nvtx('nvtx', 'start_range', 'end_range', [
    ...pair('push_range', 'pop_range', { on: NVTX_OR_DOMAIN, name: 0 }),
    { role: 'guard', names: inModule('nvtx', 'annotate'), on: NVTX_MODULE, name: 0 },
  ]),
  nvtx('CuPy', 'RangeStart', 'RangeEnd', [
    ...pair('RangePushC?', 'RangePop', { on: NVTX_MODULE, name: 0 }),
    { role: 'guard', names: inModule('profiler', 'time_range'), on: /^profiler$/, name: 0 },
  ]),
  {
    title: 'NVTX start and end',
    contract: BY_HANDLE,
    calls: [
      ...rangeByHandle('range_start', 'range_end'),
      ...rangeByHandle('start_range', 'end_range', '(?:nvtx|domain)', NVTX_OR_DOMAIN),
      ...rangeByHandle('RangeStart', 'RangeEnd'),
    ],
  },
];

const WGPU: Api = {
  title: 'wgpu-py',
  contract: WEBGPU,
  calls: pair('push_debug_group', 'pop_debug_group', {
    method: true,
    argumentCount: [0, 1],
    target: 'receiver',
    name: 0,
  }),
  events: [{ event: 'enterPass', names: 'begin_(?:render|compute)_pass', method: true, target: 'receiver' }],
};

const OPENGL: Api = {
  title: 'PyOpenGL',
  contract: GL,
  calls: pair('glPushDebugGroup', 'glPopDebugGroup', { name: 3 }),
};

const POOL = /pool|executor/i;

const THREAD_BOUNDARIES: ThreadBoundary[] = [
  { names: 'Thread|Timer', on: /^threading$/ },
  { names: 'start_new_thread|to_thread|run_in_executor' },
  { names: 'submit|apply(?:_async)?', on: POOL },
  { names: '(?:star)?map(?:_async)?|imap(?:_unordered)?', on: POOL, parallel: true },
];

export const PYTHON: Dialect = {
  apis: [...NVTX, WGPU, OPENGL],
  threadBoundaries: THREAD_BOUNDARIES,
  events: [
    { event: 'finish', names: 'end', argumentCount: [0, 0], method: true, target: 'receiver' },
    { event: 'finish', names: 'finish', argumentCount: [0, 1], method: true, target: 'receiver' },
  ],
  neverReturns: [{ names: '_?exit|quit|abort', on: /^(?:sys|os|builtins)$/, method: false }],
  markers: [{ names: 'record_function', name: 0 }],
  // A coroutine stays on the thread of its event loop.
  resumesElsewhere: false,
  keepsCallbacks: true,
};
