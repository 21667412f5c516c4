import {
  ANY_LIST,
  type Api,
  type CallForm,
  type Contract,
  error,
  info,
  ONE_LIST,
  pair,
  SAME_THREAD,
  warning,
} from './api';
import { ENGINES } from './cpp/engines';
import { GRAPHICS_APIS, PIX_EXPORTS } from './cpp/graphics';
import type { Dialect } from './dialect';
import { TIMESTAMPS } from './timestamps';

/** How command buffers are typed and named. `Profiler.BeginSample` times the CPU, and is left alone. */
const UNITY_BUFFER = /(?:cmd|command|buf)[^.]*$|^CommandBufferPool\b|(?:^|[._])cb\d*$/i;
/** The expressions that make a command buffer, and the name that one gives it. */
export const NEW_BUFFER = /^(?:[\w.]*CommandBufferPool\.Get|new[\w.]*CommandBuffer)\b/;
export const BUFFER_NAME = /(?<=\.Get\(|[{,]name=)(?!""|string\.Empty).+(?=[)}]$)/;
/** Its sampler's marker pairs with no buffer's, even under the same name. */
export const PROFILING_SCOPE = 'ProfilingScope';
/** For a common word: in a search of a file's text, it matches only as a method of a `ProfilingSampler`. */
const ofSampler = (name: string): string => `${name}(?<=(?:^|[sS]ampler\\w{0,40}\\??\\.)${name})`;
const WEBGPU_OBJECT = '(?:wgpu)?(?:Command|RenderPass|ComputePass|RenderBundle)Encoder';

const UNITY: Contract = {
  ...ONE_LIST,
  unclosed: warning('Unity reports a missing EndSample, and later samples nest inside it.'),
  unmatched: warning('Unity reports an EndSample that matches no BeginSample.'),
  wrongName: warning('Unity pairs samples by name, and reports that these do not match.'),
};

const ACROSS_BUFFERS = info(
  'That can work only if both are executed in this order, within one frame. A named buffer can break the pair.',
);

/** A .NET binding has the contract of the native API behind it. */
function binding(title: string, calls: CallForm[]): Api {
  return { ...[...GRAPHICS_APIS, ...ENGINES].find((api) => api.title === title)!, calls };
}

/** Silk.NET drops the prefix and the suffix of a name, and Vortice keeps them. */
const vulkan = (name: string): string => `(?:vk)?${name}(?:EXT)?`;
const FIRST_IS_TARGET = { target: 0, name: 1 };

const SCHEDULE = 'Schedule(?:ByRef)?';
const UNITY_JOB = { method: true, isOnJob: true } as const;

export const CSHARP: Dialect = {
  apis: [
    {
      title: 'Unity',
      contract: { ...UNITY, crossList: ACROSS_BUFFERS, outlivesRecording: ACROSS_BUFFERS },
      calls: [
        { role: 'begin', names: 'BeginSample', on: UNITY_BUFFER, target: 'receiver', name: 0 },
        { role: 'end', names: 'EndSample', on: UNITY_BUFFER, target: 'receiver', name: 0 },
        ...pair(ofSampler('Begin'), ofSampler('End'), {
          on: /sampler\w*$/i,
          argumentCount: [1, 1],
          argument: [0, UNITY_BUFFER],
          target: 0,
        }),
      ],
    },
    {
      title: 'Unity profiling scopes',
      family: 'Unity',
      contract: UNITY,
      calls: [
        { role: 'guard', names: 'ProfilingScope|ProfilingSample', argumentCount: [2, 3], ...FIRST_IS_TARGET },
        { role: 'guard', names: 'ProfilingScope', argumentCount: [1, 1], name: 0 },
      ],
    },
    {
      title: 'Stride GPU queries',
      contract: {
        ...ONE_LIST,
        unmatched: error('It closes an outer range, or throws if there is none.'),
        crossThread: { ...warning('A query manager keeps one stack, with no lock.'), remedy: SAME_THREAD },
      },
      calls: pair('BeginProfile', 'EndProfile', { on: /queryManager$/i, target: 'receiver', name: 1 }),
    },
    {
      title: 'Stride',
      contract: {
        ...ANY_LIST,
        crossThread: {
          ...warning("The device's stack of scopes belongs to one thread."),
          remedy: SAME_THREAD,
        },
      },
      calls: pair('BeginProfile', 'EndProfile', {
        on: /(?:command|cmd)_?list$/i,
        target: 'receiver',
        name: 1,
      }),
    },
    binding(
      'Vulkan labels',
      pair(vulkan('CmdBeginDebugUtilsLabel'), vulkan('CmdEndDebugUtilsLabel'), FIRST_IS_TARGET),
    ),
    binding(
      'Vulkan queue labels',
      pair(vulkan('QueueBeginDebugUtilsLabel'), vulkan('QueueEndDebugUtilsLabel'), FIRST_IS_TARGET),
    ),
    binding(
      'Vulkan debug markers',
      pair(vulkan('CmdDebugMarkerBegin'), vulkan('CmdDebugMarkerEnd'), FIRST_IS_TARGET),
    ),
    binding('PIX', [
      ...PIX_EXPORTS,
      ...pair('BeginEvent', 'EndEvent', {
        on: /^ID3D12|(?:command|cmd)_?(?:list|queue)/i,
        target: 'receiver',
      }),
    ]),
    binding('Direct3D 11 annotations', [
      ...pair('BeginEvent', 'EndEvent', { on: /annotation/i, target: 'receiver', name: 0 }),
      ...pair('BeginEventInt', 'EndEvent', { on: /device_?context/i, target: 'receiver', name: 0 }),
    ]),
    binding('OpenGL debug groups', [
      ...pair('glPushDebugGroup', 'glPopDebugGroup', { name: 3 }),
      ...pair('PushDebugGroup', 'PopDebugGroup', { on: /(?:^|[._])(?:gl\d*|khr\w*)$/i, name: 3 }),
    ]),
    binding('WebGPU', [
      ...pair(`${WEBGPU_OBJECT}PushDebugGroup`, `${WEBGPU_OBJECT}PopDebugGroup`, FIRST_IS_TARGET),
    ]),
    binding('SDL GPU', pair('SDL_PushGPUDebugGroup', 'SDL_PopGPUDebugGroup', FIRST_IS_TARGET)),
    binding('Godot', pair('DrawCommandBeginLabel', 'DrawCommandEndLabel', { name: 0 })),
    {
      // Veldrid's names, which the layers over Metal, WebGPU and SDL share.
      title: 'Debug groups',
      contract: ONE_LIST,
      calls: [
        { role: 'begin', names: '[pP]ushDebugGroup', method: true, target: 'receiver', unlessFollowed: true },
        { role: 'end', names: '[pP]opDebugGroup', method: true, target: 'receiver', unlessFollowed: true },
      ],
    },
    TIMESTAMPS,
  ],
  threadBoundaries: [
    { names: 'For|ForEach|ForEachAsync|Invoke', on: /(?:^|\.)Parallel$/, parallel: true },
    { names: 'For|ForEach|ForBatched', on: /(?:^|\.)Dispatcher$/, parallel: true },
    { names: 'ForAll', method: true, parallel: true },
    { names: 'Run|RunOnThreadPool', on: /(?:^|\.)(?:Uni)?Task$/ },
    { names: 'StartNew', on: /Factory$/i },
    { names: 'Thread|Task', method: false },
    { names: 'ScheduleParallel(?:ByRef)?', ...UNITY_JOB, parallel: true },
    // `IJobParallelFor` takes the size of a batch where `IJobFor`, which runs on one worker, takes a dependency.
    { names: SCHEDULE, ...UNITY_JOB, argumentCount: [3, 3], parallel: true },
    { names: SCHEDULE, ...UNITY_JOB, argument: [1, /^\d+$|batch/i], parallel: true },
    { names: SCHEDULE, ...UNITY_JOB },
    { names: '(?:Unsafe)?QueueUserWorkItem|QueueWorkItem|ContinueWith' },
  ],
  events: [
    { event: 'start', names: '(?:vk)?BeginCommandBuffer', target: 0 },
    { event: 'execute', names: 'ExecuteCommandBuffer', target: 0 },
    { event: 'clear', names: 'Clear', on: UNITY_BUFFER, argumentCount: [0, 0], target: 'receiver' },
    { event: 'finish', names: 'Release', on: /CommandBufferPool$/, target: 0 },
    { event: 'finish', names: `(?:vk)?EndCommandBuffer|${WEBGPU_OBJECT}(?:End|Finish)`, target: 0 },
    { event: 'finish', names: 'Close|End|Finish|Release', argumentCount: [0, 0], target: 'receiver' },
  ],
  neverReturns: [{ names: 'Exit|FailFast', on: /(?:^|\.)Environment$/ }],
  markers: [{ names: 'BeginSample|ProfilerMarker', name: 0 }],
  resumesElsewhere: true,
  hasFewAliases: true,
};
