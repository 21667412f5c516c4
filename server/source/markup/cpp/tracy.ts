import {
  type Api,
  type CallForm,
  type Contract,
  error,
  pair,
  PER_JOB,
  RECORDING,
  type Remedy,
  NOT_RECORDING,
  SAME_THREAD,
  SUMMED_PER_LIST,
  warning,
} from '../api';

/** A zone for each job is no help where they share one stack, or take their queries from a counter with no lock. */
const ONE_RECORDER: Remedy = { ...SAME_THREAD, alternative: RECORDING };

const CONTRACT = {
  unclosed: warning('Tracy never ends it, and later zones become its children.'),
  unmatched: error("Tracy's server closes the wrong zone, or crashes if none is open."),
  crossThread: {
    ...error("Tracy's server keeps a stack for each thread, and crashes on an end that finds it empty."),
    remedy: { ...SUMMED_PER_LIST, alternative: RECORDING },
  },
  outlivesRecording: error('Its end writes into a list that no longer records.'),
  notRecording: NOT_RECORDING,
  reordered: warning('The zone times whatever the GPU does between its two timestamps, and not those draws.'),
  uncollected: warning('Its zones never get their GPU times, and its ring of queries overflows.'),
  tooManyContexts: error(
    'Tracy has 255 context ids and never reuses one: then it asserts, or mixes contexts up.',
  ),
} satisfies Contract;

/** For a context whose zones carry no thread, so that the server keeps one stack for all of them. */
export const ONE_STACK = {
  ...CONTRACT,
  crossThread: {
    ...error(
      "Tracy pairs ends in the order in which threads happen to record them: its server crashes, or reports another zone's time.",
    ),
    remedy: ONE_RECORDER,
  },
} satisfies Contract;

const ONE_COUNTER: Contract = { ...CONTRACT, crossThread: { ...CONTRACT.crossThread, remedy: ONE_RECORDER } };

/** A scope with a run-time name spells its source location out, which takes this many arguments or more. */
const TRANSIENT_ARGUMENTS = 8;
const TRANSIENT_LIST = 8;

interface BackEnd {
  title: string;
  /** What the macros start with. */
  prefix: string;
  /** The class that the macros declare. */
  scopeType: string;
  /** Positions in the basic form of the zone macro. */
  name: number;
  list?: number;
  /** Position of the list in the constructor of `scopeType`. */
  scopeList?: number;
}

function backEnd({ title, prefix, scopeType, name, list, scopeList }: BackEnd): Api {
  // Only OpenGL, whose macros start with the name, passes no context first.
  const transientName = name === 0 ? 5 : 6;
  const calls: CallForm[] = [
    { role: 'scope', names: `${prefix}ZoneC?S?`, name, target: list },
    // These take a variable's name as well, which moves the later arguments up by one.
    {
      role: 'scope',
      names: `${prefix}(?:NamedZoneC?S?|ZoneTransientS?)`,
      name: name + 1,
      target: list && list + 1,
    },
    { role: 'guard', names: scopeType, target: scopeList, argumentCount: [0, TRANSIENT_ARGUMENTS - 1] },
    { role: 'guard', names: scopeType, target: scopeList && TRANSIENT_LIST, name: transientName },
    { role: 'context', names: `${prefix}Context(?:(?:Host)?Calibrated)?` },
    { role: 'collect', names: `${prefix}Collect(?:Host)?`, target: 1 },
  ];
  return { title: `Tracy ${title}`, contract: CONTRACT, calls, watches: ['bgfx'] };
}

const VULKAN = backEnd({
  title: 'Vulkan',
  prefix: 'TracyVk',
  scopeType: 'VkCtxScope',
  name: 2,
  list: 1,
  scopeList: 2,
});
const PASSES = ['RenderPass', 'RenderPass2', 'RenderPass2KHR', 'Rendering', 'RenderingKHR'];
const PASS_CALLS = [
  ...PASSES.flatMap((pass) => [`vkCmdBegin${pass}`, `begin${pass}`]),
  ...[...PASSES, 'Rendering2EXT', 'Rendering2KHR'].flatMap((pass) => [`vkCmdEnd${pass}`, `end${pass}`]),
];

const ENTER_FIBER = ['TracyFiberEnter', 'TracyFiberEnterHint', 'TracyCFiberEnter', '___tracy_fiber_enter'];

export const TRACY: Api[] = [
  {
    ...backEnd({ title: 'OpenGL', prefix: 'TracyGpu', scopeType: 'GpuCtxScope', name: 0 }),
    // An end looks its context up by its own thread, so no later pairing can repair a zone that crosses threads.
    contract: { ...ONE_STACK, crossThread: { ...ONE_STACK.crossThread, remedy: SAME_THREAD } },
  },
  {
    ...VULKAN,
    // The macro only calls this method. In a search of a file's text, the name matches only after a context.
    calls: [
      ...VULKAN.calls,
      {
        role: 'collect',
        names: 'Collect(?<=^Collect|(?:[cC]tx|[cC]ontext)(?:\\(\\))?->Collect)',
        on: /ctx|tracy/i,
        argumentCount: [1, 1],
        target: 0,
      },
    ],
    contract: {
      ...CONTRACT,
      collectInPass: error('Collecting resets queries, which Vulkan forbids inside a render pass.'),
    },
    watches: ['bgfx', 'vkEndCommandBuffer', ...PASS_CALLS],
  },
  {
    ...backEnd({ title: 'Direct3D 11', prefix: 'TracyD3D11', scopeType: 'D3D11ZoneScope', name: 1 }),
    contract: ONE_COUNTER,
  },
  backEnd({
    title: 'Direct3D 12',
    prefix: 'TracyD3D12',
    scopeType: 'D3D12ZoneScope',
    name: 2,
    list: 1,
    scopeList: 1,
  }),
  backEnd({ title: 'Metal', prefix: 'TracyMetal', scopeType: 'MetalZoneScope', name: 2 }),
  {
    ...backEnd({ title: 'OpenCL', prefix: 'TracyCL', scopeType: 'OpenCLCtxScope', name: 1 }),
    contract: ONE_COUNTER,
  },
  backEnd({
    title: 'WebGPU',
    prefix: 'TracyWebGPU',
    scopeType: 'WebGPUZoneScope',
    name: 3,
    list: 1,
    scopeList: 1,
  }),
  {
    title: 'Tracy C API',
    contract: ONE_STACK,
    calls: [
      ...pair(
        '___tracy_emit_gpu_zone_begin(?:_alloc)?(?:_callstack)?(?:_serial)?',
        '___tracy_emit_gpu_zone_end(?:_serial)?',
      ),
      { role: 'context', names: '___tracy_emit_gpu_new_context(?:_serial)?' },
      { role: 'collect', names: '___tracy_emit_gpu_time(?:_serial)?' },
    ],
    watches: ['bgfx'],
  },
  {
    title: 'Tracy C zones',
    contract: {
      unclosed: error('Tracy ends the capture when a zone around it ends first.'),
      unmatched: error('Tracy ends the capture when a zone is ended twice.'),
      crossThread: {
        ...error('Tracy ends the capture when a zone ends on another thread.'),
        remedy: { ...PER_JOB, alternative: 'keep it in a fiber, with TRACY_FIBERS and TracyCFiberEnter' },
      },
    },
    calls: [
      { role: 'begin', names: 'TracyCZoneN?C?S?', handle: 0, declaresHandle: true },
      { role: 'end', names: 'TracyCZoneEnd', handle: 0 },
    ],
    // Only CPU zones follow a fiber: a GPU zone carries the id of the real thread.
    events: [
      { event: 'enterFiber', names: ENTER_FIBER.join('|'), target: 0 },
      { event: 'enterFiber', names: 'EnterFiber', on: /^tracy::Profiler$/, target: 0 },
      { event: 'leaveFiber', names: 'TracyC?FiberLeave|___tracy_fiber_leave' },
    ],
    watches: [...ENTER_FIBER, 'EnterFiber'],
  },
];
