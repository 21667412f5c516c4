import { type Api, pair, warning } from './api';
import { WEBGPU } from './cpp/graphics';
import type { Dialect } from './dialect';
import { TIMESTAMPS } from './timestamps';

/** Libraries over WebGPU tend to keep its names for their own passes and encoders. */
const DEBUG_GROUPS: Api = {
  title: 'WebGPU',
  contract: WEBGPU,
  calls: pair('pushDebugGroup', 'popDebugGroup', { method: true, target: 'receiver', name: 0 }),
  events: [{ event: 'enterPass', names: 'begin(?:Render|Compute)Pass', method: true, target: 'receiver' }],
};

const PLAYCANVAS: Api = {
  title: 'PlayCanvas',
  contract: {
    unclosed: warning('Later markers nest inside it, and on WebGPU its pass fails validation.'),
    unmatched: warning('It pops an outer marker, or on WebGPU fails validation if its pass has none.'),
  },
  calls: pair('pushGpuMarker', 'popGpuMarker', { method: true, target: 0, name: 1 }),
};

export const JAVASCRIPT: Dialect = {
  apis: [DEBUG_GROUPS, PLAYCANVAS, TIMESTAMPS],
  // No function can be handed to a worker. Timers and promises run theirs later, but on the same thread.
  threadBoundaries: [],
  events: [
    { event: 'finish', names: 'end', argumentCount: [0, 0], method: true, target: 'receiver' },
    { event: 'finish', names: 'finish', argumentCount: [0, 1], method: true, target: 'receiver' },
  ],
  neverReturns: [{ names: 'exit', on: /^(?:process|Deno)$/ }],
  markers: [{ names: 'performance\\.measure|console\\.time', name: 0 }],
  resumesElsewhere: false,
};
