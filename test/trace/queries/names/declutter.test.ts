import { expect, test } from 'vitest';
import { examine } from '../../../../server/trace/checks/examine';
import { framesOfZone } from '../../../../server/trace/model/frame-zones';
import { Answers } from '../../../../server/trace/queries/answers';
import { declutter } from '../../../../server/trace/queries/names/declutter';
import { stableNames } from '../../../../server/trace/queries/names/stable-names';
import { judgeBudgets } from '../../../../server/trace/queries/source/budgets';
import { summarise } from '../../../../server/trace/queries/statistics/summary';
import { fingerprint } from '../../../../webview/saved-state/saved-timeline';
import { importBytes, openFixture } from '../../traces';

const x = (name, ts, dur, more) => ({ ph: 'X', name, pid: 1, tid: 1, ts, dur, ...more });
const steps = (...numbers) =>
  importBytes(
    Buffer.from(
      JSON.stringify([
        x('PyTorch Profiler (0)', 0, 9000, { pid: 'Spans', tid: 'PyTorch Profiler' }),
        ...numbers.flatMap((step) => [
          x(`ProfilerStep#${step}`, 100 * step, 90, { cat: 'user_annotation', args: { loss: step } }),
          x(`batch ${step + 70} part 0`, 100 * step + 1, 9),
          x('layer 0', 100 * step + 10, 9),
          x('layer 1', 100 * step + 20, 9),
        ]),
      ]),
    ),
  );
const rows = (trace) => Object.fromEntries(summarise(trace).zones.map(({ name, count }) => [name, count]));

test("numbered steps are one zone, and the profiler's own span is none", async () => {
  const recorded = await steps(11, 12, 13, 14);
  const trace = declutter(recorded);
  expect(rows(trace)).toEqual({ 'ProfilerStep#': 4, 'batch # part 0': 4, 'layer 0': 4, 'layer 1': 4 });
  expect(new Answers(trace).to('zone', { track: 1, zone: 4 })).toMatchObject({
    label: 'ProfilerStep#12',
    text: 'loss: 12',
    statistics: { count: 4 },
  });
  expect(rows(recorded)).toMatchObject({ 'ProfilerStep#12': 1, 'PyTorch Profiler (0)': 1 });
  expect(rows(declutter(await steps(1, 2)))).toMatchObject({ 'ProfilerStep#': 2 });
  expect(rows(declutter(await steps(5)))).toMatchObject({ 'ProfilerStep#5': 1 });
});

test('kernels that differ in a number and each ran once stay apart', async () => {
  const events = [0, 1, 2, 3].flatMap((step) => [
    x('frame', 100 * step, 90),
    x(`reduce<${32 << step}>`, 100 * step + 1, 9),
    ...(step % 3 === 0 ? [x(`gemm_${64 << step}`, 100 * step + 10, 9)] : []),
  ]);
  const trace = await importBytes(Buffer.from(JSON.stringify(events)));
  examine(trace);
  expect(['reduce<32>', 'gemm_64'].map(stableNames(trace))).toEqual(['reduce<#>', 'gemm_#']);
  expect(declutter(trace)).toBe(trace);
});

test('the joined name serves to compare, to budget and to choose frames', async () => {
  const recorded = await steps(11, 12, 13, 14);
  const stable = stableNames(declutter(recorded));
  expect(['batch # part 0', 'batch 5 part 0'].map(stable)).toEqual(['batch # part 0', 'batch # part 0']);
  expect(framesOfZone(recorded, 'ProfilerStep#')).toMatchObject({ firstNumber: 11, frames: { length: 4 } });
  const budgets = ['ProfilerStep#', 'ProfilerStep##'].map((zone) => ({ zone, limit: 1e6 }));
  expect(judgeBudgets(recorded, budgets)).toMatchObject([{ value: 90_000 }, { value: 90_000 }]);
});

test('what a tab saved of the zones as recorded is found again', async () => {
  const recorded = await steps(11, 12, 13, 14);
  const [before, after] = [new Answers(recorded), new Answers(declutter(recorded))];
  const section = { track: 1, zone: 8 };
  const identity = before.to('identify', { section, site: before.to('zone', section).siteId });
  expect(after.to('findAgain', identity)).toEqual({ section, site: after.to('zone', section).siteId });
  expect(fingerprint(after.timeline.overview())).toBe(fingerprint(before.timeline.overview()));
});

test('a trace with nothing to take out is not copied', async () => {
  const trace = await openFixture('renderer-0.14.0');
  expect(declutter(trace)).toBe(trace);
});
