import { type Api, BY_HANDLE, error, ONE_LIST, pair, PER_JOB, warning, withRanges } from './api';
import { D3D11, GL, PIX, VULKAN, VULKAN_QUEUE, WEBGPU } from './cpp/graphics';
import { ONE_STACK } from './cpp/tracy';
import type { Dialect, ThreadBoundary } from './dialect';
import { TIMESTAMPS } from './timestamps';

/** For a common word: in a search of a file's text, it matches only where it is called as a method. */
const method = (name: string): string => `${name}(?<![^.]${name})(?![^(])`;
/** The same for a word that counts only after the name of its crate. */
const inCrate = (crate: string, name: string): string => `${name}(?<=(?:^|${crate}::)${name})`;

/** ash drops the suffix that other bindings keep. */
const vulkan = (name: string): string => `${name}(?:_ext)?`;

const vulkano = (verb: string): string => `(?:try_)?${verb}_debug_utils_label(?:_unchecked)?`;
const ON_RECEIVER = { method: true, target: 'receiver', name: 0 } as const;

/** Three crates use these names. An end whose receiver does not identify the crate must close a zone of any of them. */
const DEBUG_GROUPS = 'debug groups';
const [PUSH, POP] = ['push_debug_group', 'pop_debug_group'];

const GRAPHICS: Api[] = [
  {
    title: 'OpenGL debug groups (gleam)',
    contract: GL,
    calls: [
      ...pair('push_debug_group_khr', 'pop_debug_group_khr', { method: true, name: 2 }),
      ...pair('push_group_marker_ext', 'pop_group_marker_ext', { method: true, name: 0 }),
    ],
  },
  {
    title: 'OpenGL debug groups (glow)',
    family: DEBUG_GROUPS,
    contract: GL,
    calls: [
      { role: 'begin', names: PUSH, method: true, argumentCount: [3, 3], name: 2 },
      { role: 'end', names: POP, on: /(?:^|[._])gl$|Context$/, argumentCount: [0, 0] },
    ],
  },
  {
    title: 'Metal',
    family: DEBUG_GROUPS,
    contract: ONE_LIST,
    calls: [
      ...pair(PUSH, POP, { on: /(?:Encoder|Buffer)Ref$|^MTL|metal|mtl/, target: 'receiver', name: 0 }),
      ...pair('pushDebugGroup', 'popDebugGroup', { method: true, target: 'receiver', name: 0 }),
    ],
  },
  {
    title: 'wgpu',
    family: DEBUG_GROUPS,
    contract: WEBGPU,
    calls: pair(PUSH, POP, { method: true, argumentCount: [0, 1], target: 'receiver', name: 0 }),
  },
  {
    title: 'wgpu-hal',
    contract: { ...ONE_LIST, unmatched: VULKAN.unmatched },
    calls: pair('begin_debug_marker', 'end_debug_marker', { method: true, target: 'receiver', name: 0 }),
  },
  {
    title: 'Vulkan labels (ash)',
    contract: VULKAN,
    calls: pair(vulkan('cmd_begin_debug_utils_label'), vulkan('cmd_end_debug_utils_label'), {
      target: 0,
      name: 1,
    }),
  },
  {
    title: 'Vulkan queue labels (ash)',
    contract: VULKAN_QUEUE,
    calls: pair(vulkan('queue_begin_debug_utils_label'), vulkan('queue_end_debug_utils_label'), {
      target: 0,
      name: 1,
    }),
  },
  {
    title: 'Vulkan debug markers (ash)',
    contract: VULKAN,
    calls: pair(vulkan('cmd_debug_marker_begin'), vulkan('cmd_debug_marker_end'), { target: 0, name: 1 }),
  },
  {
    title: 'Vulkan queue labels (vulkano)',
    contract: VULKAN_QUEUE,
    calls: pair(vulkano('begin'), vulkano('end'), { on: /queue(?:_?guard)?$|^q$/i, ...ON_RECEIVER }),
  },
  {
    title: 'Vulkan labels (vulkano)',
    contract: VULKAN,
    calls: pair(vulkano('begin'), vulkano('end'), ON_RECEIVER),
  },
  {
    title: 'OpenGL debug groups (gl-rs)',
    contract: GL,
    calls: pair('PushDebugGroup(?:KHR)?', 'PopDebugGroup(?:KHR)?', { on: /(?:^|[._:])gl$/i, name: 3 }),
  },
  {
    title: 'PIX',
    contract: PIX,
    calls: pair('BeginEvent', 'EndEvent', { on: /^ID3D12|list|queue/i, ...ON_RECEIVER }),
  },
  {
    title: 'Direct3D 11 annotations',
    contract: D3D11,
    calls: pair('BeginEvent(?:Int)?', 'EndEvent', { on: /annotation|context|ctx/i, ...ON_RECEIVER }),
  },
];

const PROFILER = /profiler/i;
const ON_RECORDER = { on: PROFILER, argumentCount: [2, 3] as [number, number], target: 1, name: 0 };

const WGPU_PROFILER: Api = {
  title: 'wgpu-profiler',
  contract: {
    unclosed: error('`end_frame` fails while a query is open, and the frame gets no times.'),
    unmatched: error('The query has ended already.'),
    crossList: error('A query must end on the encoder or pass that it began on, or validation fails.'),
    outlivesRecording: error('Its end writes a timestamp into an encoder that no longer records.'),
    uncollected: warning('`end_frame` fails on queries that were not resolved, so no frame gets its times.'),
  },
  calls: [
    { role: 'begin', names: 'begin_query', ...ON_RECORDER, handle: 'result' },
    // The pass writes its timestamps, so any recorder may end it.
    { role: 'begin', names: 'begin_pass_query', ...ON_RECORDER, target: undefined, handle: 'result' },
    { role: 'end', names: 'end_query', on: PROFILER, argumentCount: [2, 2], target: 0, handle: 1 },
    // It takes ownership of the recorder, which its `end_query` returns.
    { role: 'begin', names: 'manual_owning_scope', method: true, name: 0, handle: 'result' },
    { role: 'guard', names: method('scope'), method: true, ...ON_RECORDER },
    { role: 'guard', names: 'owning_scope', method: true, name: 0 },
    {
      role: 'guard',
      names: method('scope'),
      method: true,
      on: /scope|pass|encoder/i,
      argumentCount: [1, 2],
      name: 0,
    },
    { role: 'guard', names: 'scoped_(?:render|compute)_pass', method: true, name: 0, recordsWork: true },
    {
      role: 'context',
      names: 'GpuProfiler',
      method: false,
      on: /^(?:wgpu_profiler)?$/,
      argumentCount: [1, 2],
      unlessWrapped: true,
    },
    { role: 'context', names: 'new_with_tracy_client', on: /GpuProfiler$/ },
    { role: 'collect', names: 'resolve_queries', method: true, argumentCount: [1, 1], target: 0 },
  ],
};

/** Up to version 0.14. */
const WGPU_PROFILER_SCOPES: Api = {
  title: 'wgpu-profiler scopes',
  contract: {
    unclosed: error('`end_frame` fails while a scope is open, and the frame gets no times.'),
    unmatched: error('It ends an outer scope early, or panics if there is none.'),
  },
  calls: [
    { role: 'begin', names: 'begin_scope', ...ON_RECORDER, argumentCount: [3, 3], argument: [2, /device/i] },
    // The front end expands this macro.
    { role: 'begin', names: 'wgpu_profiler', ...ON_RECORDER, method: true },
    { role: 'end', names: 'end_scope', on: PROFILER, argumentCount: [1, 1], target: 0, unlessWrapped: true },
  ],
};

const BEVY: Api = {
  title: 'Bevy',
  contract: {
    unclosed: error('Bevy panics, or logs an error, when a span is dropped without its `end`.'),
    unmatched: error('The span has ended already.'),
    crossThread: {
      ...error('Bevy looks for the span among those of the current thread, and panics if there is none.'),
      remedy: PER_JOB,
    },
  },
  // The span's own `end` closes it.
  calls: [
    {
      role: 'begin',
      names: '(?:time|pass)_span',
      method: true,
      argumentCount: [2, 2],
      name: 1,
      handle: 'result',
    },
  ],
};

const GPU_CONTEXT = /gpu|tracy.*(?:context|ctx)/i;

const TRACY_CLIENT: Api = {
  title: 'tracy-client',
  contract: {
    unclosed: ONE_STACK.unclosed,
    unmatched: ONE_STACK.unmatched,
    crossThread: ONE_STACK.crossThread,
    tooManyContexts: error('Tracy has 255 context ids and never reuses one: then `new_gpu_context` fails.'),
  },
  calls: [
    { role: 'guard', names: 'span_alloc', method: true, argumentCount: [4, 4], name: 0 },
    { role: 'guard', names: `${method('span')}(?!\\(\\))`, on: GPU_CONTEXT, argumentCount: [1, 1] },
    ...pair('begin_span(?:_alloc)?', 'end_span', { on: GPU_CONTEXT, name: 0 }),
    { role: 'context', names: 'new_gpu_context', method: true },
  ],
};

const NVTX: Api[] = [
  {
    title: 'NVTX',
    contract: withRanges('range_start!', 'range_end!'),
    calls: [
      ...pair('range_push', 'range_pop', { on: /^(?:nvtx\w*)?$/, target: 'thread', name: 0 }),
      { role: 'guard', names: inCrate('nvtx', 'LocalRange'), on: /^nvtx$/, target: 'thread' },
    ],
  },
  {
    title: 'NVTX ranges',
    contract: BY_HANDLE,
    calls: [
      { role: 'begin', names: inCrate('nvtx', 'range_start'), on: /^nvtx$/, name: 0, handle: 'result' },
      { role: 'end', names: inCrate('nvtx', 'range_end'), on: /^nvtx$/, handle: 0 },
      { role: 'guard', names: inCrate('nvtx', '[rR]ange'), on: /^nvtx$/, name: 0 },
    ],
  },
];

/** The closure of `thread::scope`, like that of a task pool's `scope`, runs on the calling thread. */
const THREAD_BOUNDARIES: ThreadBoundary[] = [
  {
    names:
      '(?:try_)?(?:for_each|(?:filter_|flat_)?map|fold|reduce|filter|inspect|update)(?:_with|_init|_iter)?',
    on: /\.(?:into_)?par_\w+\(/,
    parallel: true,
  },
  { names: 'par_(?:chunk|splat)_map(?:_mut)?|par_for_each(?:_mut)?|spawn_broadcast', parallel: true },
  { names: 'broadcast', on: /rayon|pool/i, parallel: true },
  { names: 'join(?:_context)?', method: false, argumentCount: [2, 2], on: /^(?:rayon)?$/ },
  { names: 'scope(?:_fifo)?', on: /^rayon$|^(?:rayon::)?ThreadPool$/ },
  { names: 'join', on: /pool/i, argumentCount: [2, 2] },
  { names: 'install|execute', on: /pool/i },
  { names: 'spawn(?:_blocking|_scoped|_fifo)?(?:_on|_on_external)?' },
];

export const RUST: Dialect = {
  apis: [...GRAPHICS, WGPU_PROFILER, WGPU_PROFILER_SCOPES, BEVY, TRACY_CLIENT, ...NVTX, TIMESTAMPS],
  threadBoundaries: THREAD_BOUNDARIES,
  events: [
    { event: 'finish', names: 'finish', method: true, argumentCount: [0, 1], target: 'receiver' },
    // `delete` is what `drop(pass)` lowers to.
    {
      event: 'finish',
      names: 'delete|end_encoding|endEncoding|commit',
      method: true,
      argumentCount: [0, 0],
      target: 'receiver',
    },
    { event: 'start', names: 'begin_command_buffer', argumentCount: [2, 2], target: 0 },
    { event: 'finish', names: 'end_command_buffer', argumentCount: [1, 1], target: 0 },
  ],
  neverReturns: [
    { names: 'panic(?:_any)?|unreachable(?:_unchecked)?|todo|unimplemented|resume_unwind', method: false },
    { names: 'exit|abort', on: /(?:^|::)process$/, method: false },
    { names: 'assert', argument: [0, /^false$/], method: false },
  ],
  // Of profiling, puffin, tracing and tracy-client.
  markers: [
    { names: 'profiling::scope!|profile_scope!|(?:(?:trace|debug|info|warn|error)_)?span!', name: 0 },
    { names: 'profiling::function|instrument|(?:function_scope|profile_function)!', byFunction: true },
  ],
  resumesElsewhere: true,
};
