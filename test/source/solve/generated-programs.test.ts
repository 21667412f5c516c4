import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pathOf, workspaceOf } from '../../check-source';
import { print, programs, WRAPPERS } from './program-generator';

const RUNS = { seed: 3, numRuns: 100 };

const workspace = workspaceOf({ 'markers.h': WRAPPERS });

function check(source: string) {
  workspace.setDocument(pathOf('render.cpp'), source);
  return workspace.check();
}

test('a balanced program gets no diagnostic', () =>
  fc.assert(
    fc.asyncProperty(programs, async (program) => {
      const { source } = print(program);
      expect((await check(source)).diagnostics, source).toEqual([]);
    }),
    RUNS,
  ));

test('without any one of its ends, it gets a warning', () =>
  fc.assert(
    fc.asyncProperty(programs, fc.nat(), async (program, choice) => {
      const { source } = print(program, choice % print(program).ends);
      const { diagnostics } = await check(source);
      expect(
        diagnostics.filter(({ severity }) => severity !== 'info'),
        source,
      ).not.toEqual([]);
    }),
    RUNS,
  ));
