/** Finds where GPU kernels are defined, and which of them a profiler's name for one means. */

import { afterGroup } from '../source/index/brackets';
import { frontEndFor } from '../source/index/front-ends';
import { Lines } from '../source/index/lines';
import type { Language } from '../source/markup/dialect';
import { unicode } from '../source/unicode';
import { functionNamedBy } from './functions';
import type { Marker } from './markers';

/** What stands before a kernel's name: CUDA's and HIP's keyword, or a decorator of Triton, Numba, CuPy, Warp or Taichi. */
const KERNEL_SIGNS: Partial<Record<Language, RegExp>> = {
  cpp: unicode(/\b__global__\b/g),
  python: unicode(/^[ \t]*@(?:(?:triton|cuda|hip|gluon)\.jit|(?:\w+\.)+(?:raw)?kernel)\b/gm),
};
const LONGEST_HEAD = 4000;
const CALL = unicode(/(?:@[\w.]*?)?\b(\w+)\s*(?:<[^()]*>\s*)?\(|[;{}]/g);
/** Such as `__launch_bounds__(256)`, a macro for that, or one more decorator. */
const ATTRIBUTE = unicode(/^(?:@|__\w+__\s*\(|[A-Z\d_]+\s*\()/);

export function findKernels(path: string, source: string): Marker[] {
  const frontEnd = frontEndFor(path);
  const sign = frontEnd && KERNEL_SIGNS[frontEnd.language];
  if (!sign || source.search(sign) < 0) return [];
  const code = frontEnd.lexicon.mask(source);
  const lines = new Lines(source);
  return [...code.matchAll(sign)].flatMap(({ index }): Marker[] => {
    const found = definedIn(code.slice(index, index + LONGEST_HEAD));
    if (!found) return [];
    return [
      {
        name: found.name,
        kind: 'gpu',
        path,
        line: lines.positionAt(index + found.offset).line,
        isKernel: true,
      },
    ];
  });
}

/** The first function of the text, unless that is only declared. */
function definedIn(head: string): { name: string; offset: number } | undefined {
  CALL.lastIndex = 0;
  for (let call = CALL.exec(head); call?.[1]; call = CALL.exec(head)) {
    CALL.lastIndex = afterGroup(head, CALL.lastIndex - 1);
    if (ATTRIBUTE.test(call[0])) continue;
    return /^\s*;/.test(head.slice(CALL.lastIndex)) ? undefined : { name: call[1], offset: call.index };
  }
  return undefined;
}

/** The name in the source, from a signature with its template arguments, a mangled name, or rocprof's `name.kd`. */
export function kernelNameIn(zoneName: string): string | undefined {
  const symbol = zoneName.replace(/\.kd$|\s*\[clone .*\]$/, '');
  return symbol.startsWith('_Z') ? unmangled(symbol) : functionNamedBy(symbol)?.name;
}

/** In the Itanium ABI each part of a name follows its length. `N` opens a name of several parts, and `L` marks a static one. */
function unmangled(symbol: string): string | undefined {
  const isNested = symbol[2] === 'N';
  let rest = symbol.slice(isNested ? 3 : 2);
  let name: string | undefined;
  for (let part; (part = /^L?(\d+)/.exec(rest)) && (isNested || !name);) {
    const end = part[0].length + Number(part[1]);
    [name, rest] = [rest.slice(part[0].length, end), rest.slice(end)];
  }
  return name;
}
