import { type Api, type CallForm, type Contract, error, NESTING, pair, warning } from '../api';

const CONTRACT: Contract = {
  unclosed: warning('Tracy never ends it, and later zones become its children.'),
  unmatched: error("Tracy's server closes the wrong zone, or crashes if none is open."),
  crossThread: error(
    "Tracy's server keeps a stack for each thread, and crashes on an end that finds it empty.",
  ),
  outlivesRecording: error('Its end writes a timestamp into a list that no longer records.'),
  reordered: warning('The zone times whatever the GPU does between its two timestamps, and not those draws.'),
  uncollected: warning('Its zones never get their GPU times, and its ring of queries overflows.'),
  tooManyContexts: error(
    'Tracy has 255 context ids and never reuses one: then it asserts, or mixes contexts up.',
  ),
};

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
  const calls: CallForm[] = [
    { role: 'scope', names: `${prefix}ZoneC?S?`, name, target: list },
    // These take a variable's name as well, which moves the later arguments up by one.
    {
      role: 'scope',
      names: `${prefix}(?:NamedZoneC?S?|ZoneTransientS?)`,
      name: name + 1,
      target: list && list + 1,
    },
    { role: 'guard', names: scopeType, target: scopeList },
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
const PASS_CALLS = ['RenderPass', 'RenderPass2', 'Rendering', 'RenderingKHR'].flatMap((pass) =>
  ['vkCmdBegin', 'vkCmdEnd', 'begin', 'end'].map((verb) => verb + pass),
);

export const TRACY: Api[] = [
  backEnd({ title: 'OpenGL', prefix: 'TracyGpu', scopeType: 'GpuCtxScope', name: 0 }),
  {
    ...VULKAN,
    contract: {
      ...CONTRACT,
      collectInPass: error('Collecting resets queries, which Vulkan forbids inside a render pass.'),
    },
    watches: ['bgfx', 'vkEndCommandBuffer', ...PASS_CALLS],
  },
  backEnd({ title: 'Direct3D 11', prefix: 'TracyD3D11', scopeType: 'D3D11ZoneScope', name: 1 }),
  backEnd({
    title: 'Direct3D 12',
    prefix: 'TracyD3D12',
    scopeType: 'D3D12ZoneScope',
    name: 2,
    list: 1,
    scopeList: 1,
  }),
  backEnd({ title: 'Metal', prefix: 'TracyMetal', scopeType: 'MetalZoneScope', name: 2 }),
  backEnd({ title: 'OpenCL', prefix: 'TracyCL', scopeType: 'OpenCLCtxScope', name: 1 }),
  backEnd({ title: 'WebGPU', prefix: 'TracyWebGPU', scopeType: 'WebGPUZoneScope', name: 3, list: 1 }),
  {
    title: 'Tracy C API',
    contract: {
      ...CONTRACT,
      crossThread: error(
        "Tracy pairs ends in the order in which threads happen to record them: its server crashes, or reports another zone's time.",
      ),
    },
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
      ...NESTING,
      crossThread: error('Tracy ends the capture when a zone ends on another thread.'),
    },
    calls: pair('TracyCZoneN?C?S?', 'TracyCZoneEnd', { handle: 0 }),
  },
];
