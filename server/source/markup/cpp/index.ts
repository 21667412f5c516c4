import type { Dialect } from '../dialect';
import { TIMESTAMPS } from '../timestamps';
import { ENGINES } from './engines';
import { GRAPHICS_APIS } from './graphics';
import { MARKERS } from './markers';
import { PROFILERS } from './profilers';
import { THREAD_BOUNDARIES } from './threads';
import { TRACY } from './tracy';

export const CPP: Dialect = {
  apis: [...TRACY, ...GRAPHICS_APIS, ...PROFILERS, ...ENGINES, TIMESTAMPS],
  threadBoundaries: THREAD_BOUNDARIES,
  events: [
    { event: 'start', names: '\\w*[vV]kBeginCommandBuffer', target: 0 },
    {
      event: 'start',
      names: '[bB]egin',
      on: /^(?:m_)?(?:cmd|command)_?(?:buf|buffer|list)?$/i,
      argument: [0, /^(?!.*(?:pass|target|query|"))/i],
      target: 'receiver',
    },
    // Dispatch tables leave out the prefix.
    { event: 'start', names: 'BeginCommandBuffer', argumentCount: [2, 2], target: 0 },
    { event: 'finish', names: 'EndCommandBuffer', argumentCount: [1, 1], target: 0 },
    // Of Direct3D 12's `Reset` methods, only a command list's takes two arguments.
    { event: 'start', names: 'Reset', method: true, argumentCount: [2, 2], target: 'receiver' },
    { event: 'finish', names: '\\w*[vV]kEndCommandBuffer|wgpu\\w+Encoder(?:End|Finish)', target: 0 },
    {
      event: 'finish',
      names: '[cC]lose|[eE]nd|[fF]inish|endEncoding|commit',
      argumentCount: [0, 0],
      target: 'receiver',
    },
    {
      event: 'finish',
      names: 'Execute',
      on: /GraphBuilder|RDGBuilder/,
      argumentCount: [0, 0],
      target: 'receiver',
    },
    { event: 'enterPass', names: '\\w*[vV]kCmdBeginRender(?:Pass2?|ing)(?:KHR)?', target: 0 },
    { event: 'leavePass', names: '\\w*[vV]kCmdEndRender(?:Pass|ing)2?(?:KHR|EXT)?', target: 0 },
    { event: 'enterPass', names: 'beginRender(?:Pass2?|ing)(?:KHR)?', target: 'receiver' },
    { event: 'leavePass', names: 'endRender(?:Pass|ing)2?(?:KHR|EXT)?', target: 'receiver' },
    { event: 'deferredDraw', names: 'submit|dispatch|blit', on: /^bgfx$|^Encoder$/ },
    { event: 'deferredDraw', names: 'bgfx_(?:encoder_)?(?:submit|dispatch|blit)\\w*' },
  ],
  neverReturns: [
    { names: 'abort|_?[eE]xit|quick_exit|terminate|longjmp|ExitProcess|pthread_exit', method: false },
    { names: '\\w*(?:unreachable|UNREACHABLE|Unreachable)\\w*|__builtin_trap|checkNoEntry', method: false },
    { names: '(?:\\w+_)?(?:fatal|FATAL|panic|PANIC)(?:_error|_ERROR)?|CRASH_NOW(?:_MSG)?', method: false },
    { names: '(?:ABSL_)?LOG', argument: [0, /^Q?FATAL$/] },
    {
      names: '\\w*(?:assert|ASSERT|Assert|VERIFY)\\w*|checkf?|__assume',
      argument: [0, /^(?:0|false|!"[^"]*")(?:&&.*)?$/],
    },
  ],
  markers: MARKERS,
  resumesElsewhere: true,
};
