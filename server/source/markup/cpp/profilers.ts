import {
  type Api,
  BY_HANDLE,
  type Contract,
  error,
  NESTING,
  ONE_LIST,
  ONE_THREAD,
  pair,
  SAME_THREAD,
  warning,
  withRanges,
  NOT_RECORDING,
} from '../api';
import { TIMER } from '../timestamps';

const REMOTERY: Contract = {
  ...ONE_THREAD,
  unmatched: error('It closes an outer sample, or Remotery asserts if there is none.'),
  outlivesRecording: error(
    'Its end writes a timestamp into the list that it began on, which no longer records.',
  ),
};

/** Only the begin takes the list. The end finds it in the sample. */
function remotery(backEnd: string, where: { name: number; target?: number }): Api {
  return {
    title: `Remotery ${backEnd}`,
    contract: REMOTERY,
    calls: [
      { role: 'begin', names: `rmt_Begin${backEnd}Sample(?:Dynamic)?`, ...where },
      { role: 'end', names: `rmt_End${backEnd}Sample` },
      { role: 'scope', names: `rmt_Scoped${backEnd}Sample`, ...where },
    ],
  };
}

const RAFT = { on: /common::nvtx$/, method: false };
const KOKKOS = /(?:^|::)Profiling$/;

/** NVIDIA's samples keep this library in a folder beside their own. */
const NVPRO = { method: true, target: 0, unlessWrapped: true };

export const PROFILERS: Api[] = [
  {
    title: 'NVTX',
    contract: withRanges('nvtxRangeStart', 'nvtxRangeEnd'),
    calls: [
      ...pair('nvtxRangePush(?:A|W|Ex)?', 'nvtxRangePop', { name: 0 }),
      ...pair('nvtxDomainRangePushEx', 'nvtxDomainRangePop', { target: 0, name: 1 }),
      { role: 'guard', names: 'scoped_range(?:_in)?', name: 0 },
      ...pair('push_range', 'pop_range', { ...RAFT, name: 0 }),
      // In a search of a file's text, the common word matches only after its namespace.
      { role: 'guard', names: 'range(?<=(?:^|nvtx::)range)', ...RAFT, name: 0 },
      { role: 'scope', names: 'NVTX3_FUNC_RANGE(?:_IF)?(?:_IN)?' },
    ],
  },
  {
    title: 'Kokkos',
    contract: NESTING,
    calls: [
      ...pair('pushRegion', 'popRegion', { on: KOKKOS, name: 0 }),
      { role: 'guard', names: 'ScopedRegion', on: KOKKOS, name: 0 },
    ],
  },
  {
    title: 'NVTX start and end',
    contract: BY_HANDLE,
    calls: [
      { role: 'begin', names: 'nvtxRangeStart(?:A|W|Ex)?', name: 0, handle: 'result' },
      { role: 'end', names: 'nvtxRangeEnd', handle: 0 },
      { role: 'begin', names: 'nvtxDomainRangeStartEx', name: 1, handle: 'result' },
      { role: 'end', names: 'nvtxDomainRangeEnd', handle: 1 },
      { role: 'begin', names: 'start_range(?:_in)?', on: /nvtx/, name: 0, handle: 'result' },
      { role: 'end', names: 'end_range(?:_in)?', on: /nvtx/, handle: 0 },
      { role: 'guard', names: 'unique_range(?:_in)?', on: /nvtx/, name: 0 },
    ],
  },
  {
    title: 'ROCTX',
    contract: withRanges('roctxRangeStart', 'roctxRangeStop'),
    calls: pair('roctxRangePushA?', 'roctxRangePop', { name: 0 }),
  },
  {
    title: 'ROCTX start and stop',
    contract: BY_HANDLE,
    calls: [
      { role: 'begin', names: 'roctxRangeStartA?', name: 0, handle: 'result' },
      { role: 'end', names: 'roctxRangeStop', handle: 0 },
    ],
  },
  {
    title: 'Optick',
    contract: ONE_THREAD,
    calls: [
      { role: 'scope', names: 'OPTICK_GPU_EVENT', name: 0 },
      ...pair('OPTICK_PUSH(?:_DYNAMIC)?', 'OPTICK_POP', { name: 0 }),
    ],
  },
  {
    title: 'MicroProfile',
    contract: {
      ...NESTING,
      crossThread: {
        ...warning('These macros write into one global log, which has no lock.'),
        remedy: { ...SAME_THREAD, text: 'Use their _L forms, with a log and a zone for each job' },
      },
    },
    calls: [
      { role: 'begin', names: 'MICROPROFILE_GPU_ENTERI', name: 1 },
      ...pair('MICROPROFILE_GPU_ENTER(?:_TOKEN)?', 'MICROPROFILE_GPU_LEAVE', { name: 0 }),
      { role: 'scope', names: 'MICROPROFILE_SCOPEGPU(?:I|_TOKEN|_CSTR)?', name: 0 },
    ],
  },
  {
    title: 'MicroProfile logs',
    family: 'MicroProfile',
    contract: ONE_LIST,
    calls: [
      ...pair('MICROPROFILE_GPU_ENTER(?:I|_TOKEN)?_L', 'MICROPROFILE_GPU_LEAVE_L', { target: 0, name: 1 }),
      { role: 'scope', names: 'MICROPROFILE_SCOPEGPU(?:I|_TOKEN|_CSTR)?_L', target: 0, name: 1 },
    ],
  },
  {
    title: 'nvpro_core timers',
    contract: { ...TIMER, notRecording: NOT_RECORDING, outlivesRecording: NOT_RECORDING },
    calls: [
      { role: 'guard', names: 'cmd(?:Frame|Async)Section', ...NVPRO, name: 1 },
      { role: 'begin', names: 'cmd(?:Frame|Async)BeginSection', ...NVPRO, name: 1, handle: 'result' },
      { role: 'end', names: 'cmd(?:Frame|Async)EndSection', ...NVPRO, handle: 1 },
      {
        role: 'guard',
        names: 'time(?:Recurring|Single)',
        ...NVPRO,
        argumentCount: [2, 3],
        target: 1,
        name: 0,
      },
    ],
  },
  ...['OpenGL', 'D3D11', 'Metal', 'CUDA'].map((backEnd) => remotery(backEnd, { name: 0 })),
  ...['D3D12', 'Vulkan'].map((backEnd) => remotery(backEnd, { name: 2, target: 1 })),
];
