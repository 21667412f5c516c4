/** Library calls that decide where a path goes. */

import type { Shape } from './api';

export const NEVER_RETURNS: Shape[] = [
  { names: 'abort|_?[eE]xit|quick_exit|terminate|longjmp|ExitProcess|pthread_exit', method: false },
  { names: '\\w*(?:unreachable|UNREACHABLE|Unreachable)\\w*|__builtin_trap|checkNoEntry', method: false },
  { names: '(?:\\w+_)?(?:fatal|FATAL|panic|PANIC)(?:_error|_ERROR)?|CRASH_NOW(?:_MSG)?', method: false },
  {
    names: '\\w*(?:assert|ASSERT|Assert|VERIFY)\\w*|checkf?|__assume',
    argument: [0, /^(?:0|false|!"[^"]*")(?:&&.*)?$/],
  },
];

/** Types, functions and macros whose lambda runs when the enclosing block ends. */
export const SCOPE_EXIT =
  /scope_?(?:exit|guard)|^(?:\w+_)?defer$|^(?:make_?)?(?:finally|final_action|cleanup)$/i;

/** Methods of `optional`, smart pointers and guards themselves that make or end the guard held. */
export const FILLS_HOLDER = /^[eE]mplace$/;
export const RELEASES_GUARD = /^(?:delete|[rR]eset|[eE]nd)$/;
