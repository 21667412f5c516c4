import { type Api, error, ONE_LIST, pair, warning } from './api';
import type { Dialect } from './dialect';

const LEFT_OPEN = error('WebGPU fails validation when a pass or encoder ends with a group open.');

/** Libraries over WebGPU tend to keep its names for their own passes and encoders. */
const WEBGPU: Api = {
  title: 'WebGPU',
  contract: {
    ...ONE_LIST,
    unclosed: LEFT_OPEN,
    unmatched: error('It pops an outer group, or fails validation if there is none.'),
    crossList: error('Each pass and encoder has its own stack of groups, so both fail validation.'),
    outlivesRecording: LEFT_OPEN,
  },
  calls: pair('pushDebugGroup', 'popDebugGroup', { method: true, target: 'receiver', name: 0 }),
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
  apis: [WEBGPU, PLAYCANVAS],
  // No function can be handed to a worker. Timers and promises run theirs later, but on the same thread.
  threadBoundaries: [],
  events: [
    { event: 'finish', names: 'end', argumentCount: [0, 0], method: true, target: 'receiver' },
    { event: 'finish', names: 'finish', argumentCount: [0, 1], method: true, target: 'receiver' },
  ],
  neverReturns: [{ names: 'exit', on: /^(?:process|Deno)$/ }],
  resumesElsewhere: false,
};
