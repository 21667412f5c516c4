import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pathOf, workspaceOf } from '../../check-source';

/** Pairs of functions named `$begin` and `$end`, from mere wrappers to functions that do much else. */
const PAIRS = [
  'void $begin(const char* name) { nvtxRangePushA(name); }\nvoid $end() { nvtxRangePop(); }',
  'void $begin(const char* name) { reset(); nvtxRangePushA("frame"); }\nvoid $end() { nvtxRangePop(); present(); }',
  'void $begin(const char* name) { if (on) nvtxRangePushA(name); }\nvoid $end() { if (timing) nvtxRangePop(); }',
  'void $begin(const char* name) { for (auto& l : lists) PIXBeginEvent(l, 0, name); }\nvoid $end() { for (auto& l : lists) PIXEndEvent(l); }',
  'void $begin(const char* name) { nvtxRangePushA("frame"); nvtxRangePushA("setup"); nvtxRangePop(); }\nvoid $end() { nvtxRangePop(); }',
  'bool $begin(const char* name) { nvtxRangePushA(name); if (lost()) { nvtxRangePop(); return false; } return true; }\nvoid $end() { nvtxRangePop(); }',
  'void $begin(const char* name) { nvtxRangePushA(name); }\nvoid $end() { flush(); }',
  '#define $begin(name) nvtxRangePushA(name)\n#define $end() nvtxRangePop()',
];

/** Callers, right and wrong. Each calls both functions. */
const USES = [
  'void f#() { $begin("a"); draw(); $end(); }',
  'void f#() { $begin("a"); if (empty()) return; $end(); }',
  'void f#() { if (a) $begin("a"); draw(); $end(); }',
  'void f#() { $begin("a"); $begin("b"); draw(); $end(); }',
  'void f#() { $begin("a"); draw(); $end(); $end(); }',
  'void f#() { if (!$begin("a")) return; draw(); $end(); }',
  'void f#() { $begin("a"); draw(); }\nvoid g#() { draw(); $end(); }',
  'void f#() { $begin("a"); draw(); }\nvoid g#() { draw(); $end(); }\nvoid h#() { f#(); g#(); }',
  'void f#() { $begin("a"); std::thread([] { $end(); }).join(); }',
];

const NAMES = [
  ['Alpha', 'Omega'],
  ['q7', 'drawShadows'],
  ['EndFrame', 'BeginFrame'],
  ['StartUp', 'OpenFile'],
  ['PopLabel', 'PostProcess'],
];

const workspace = workspaceOf({});

async function problems(files: string[], [begin, end]: string[]) {
  files.forEach((text, index) =>
    workspace.setDocument(
      pathOf(['markers.h', 'use.cpp'][index]),
      text.replaceAll('$begin', begin).replaceAll('$end', end),
    ),
  );
  const { diagnostics } = await workspace.check();
  return diagnostics.map(({ file, start, severity, rule }) => `${file}:${start.line} ${severity} ${rule}`);
}

test('the names of functions that have callers change no diagnostic', async () => {
  let withProblems = 0;
  const uses = fc.array(fc.constantFrom(...USES), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...PAIRS),
      uses,
      fc.constantFrom(...NAMES),
      async (pair, some, names) => {
        const callers = some.map((use, index) => use.replaceAll('#', String(index)));
        const files = [pair, ['#include "markers.h"', ...callers].join('\n')];
        const expected = await problems(files, ['BeginPass', 'EndPass']);
        if (expected.length > 0) withProblems++;
        expect(await problems(files, names), files.join('\n')).toEqual(expected);
      },
    ),
    { seed: 5, numRuns: 150 },
  );
  expect(withProblems).toBeGreaterThan(50);
});
