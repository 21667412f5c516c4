import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { TraceBuilder } from '../../../../server/trace/model/trace-builder';
import { Answers } from '../../../../server/trace/queries/answers';
import { MOST_BARS } from '../../../../server/trace/queries/call-tree/flame';
import { measureCalls } from '../../../../server/trace/queries/call-tree/measured-calls';
import { findZone, openFixture, submitted, traceOf, zone } from '../../traces';
import { randomZones } from '../random-zones';

const MS = 1e6;
const VIEW = { scope: { type: 'time' }, kind: 'gpu', direction: 'top-down', filter: '' };
const BY_TOTAL = { column: 'Total', descending: true };
const BOTTOM_UP = { direction: 'bottom-up', order: { column: 'Self', descending: true } };

const pageOf = (answers, changes = {}) =>
  answers.to('callRows', {
    ...VIEW,
    order: BY_TOTAL,
    opened: [],
    closed: [],
    offset: 0,
    limit: 500,
    ...changes,
  });

/** With every node open. */
function allRows(answers, changes = {}) {
  for (let opened = []; ;) {
    const { rows, rowCount } = pageOf(answers, { ...changes, opened });
    expect(rows).toHaveLength(rowCount);
    if (rows.every(({ hasChildren, isOpen }) => hasChildren === isOpen)) return rows;
    opened = rows.map(({ id }) => id);
  }
}

const outline = (rows, text = ({ totalNs, selfNs, count }) => `${totalNs} ${selfNs} ×${count}`) =>
  rows.map((row) => `${'  '.repeat(row.depth - 1)}${row.name} ${text(row)}`.trimEnd());
const names = (rows) => outline(rows, () => '');
const treeOf = (trace, changes?) => outline(allRows(new Answers(trace), changes));
const sum = (rows, figure) => rows.reduce((total, row) => total + row[figure], 0);

const scene = () =>
  traceOf([
    zone('shadows', 0, 40, zone('draw', 0, 10), zone('draw', 10, 25)),
    zone('opaque', 40, 100, zone('draw', 50, 80), zone('sky', 80, 85)),
  ]);

describe('the figures', () => {
  test('top down, each stack is a node, the heaviest first', () => {
    expect(treeOf(scene())).toEqual([
      'opaque 60 25 ×1',
      '  draw 30 30 ×1',
      '  sky 5 5 ×1',
      'shadows 40 15 ×1',
      '  draw 25 25 ×2',
    ]);
  });

  test("bottom up, a zone's time is shared among the zones around it", () => {
    expect(treeOf(scene(), BOTTOM_UP).slice(0, 4)).toEqual([
      'draw 55 55 ×3',
      '  opaque 30 30 ×1',
      '  shadows 25 25 ×2',
      'opaque 60 25 ×1',
    ]);
  });

  test('bottom up, recursion counts once', () => {
    const trace = traceOf([
      zone('a', 0, 100, zone('b', 0, 90, zone('a', 0, 70, zone('b', 0, 40, zone('a', 0, 5))))),
    ]);
    expect(treeOf(trace, BOTTOM_UP).slice(4)).toEqual([
      'a 100 45 ×3',
      '  b 70 35 ×2',
      '    a 70 35 ×2',
      '      b 5 5 ×1',
      '        a 5 5 ×1',
    ]);
  });

  test('agree with the statistics, however the zones lie and whatever the range', () => {
    const ranges = fc.option(
      fc.tuple(fc.nat(1000), fc.nat(500)).map(([startNs, length]) => ({ startNs, endNs: startNs + length })),
      { nil: undefined, freq: 3 },
    );
    fc.assert(
      fc.property(randomZones, ranges, (zones, range) => {
        const trace = traceOf(zones);
        trace.sites.forEach((site) => site.name === 'c' && (site.role = 'annotation'));
        const answers = new Answers(trace);
        const scope = { type: 'time', range };
        const topDown = allRows(answers, { scope });
        const bottomUp = pageOf(answers, { scope, ...BOTTOM_UP }).rows;
        const table = { scope: { range }, order: BY_TOTAL, filter: { text: '' }, offset: 0, limit: 9 };
        const { rows } = answers.to('totals', table);
        expect(bottomUp).toHaveLength(rows.length);

        for (const { name, count, totalNs, selfNs, maxNs } of rows) {
          const nodes = topDown.filter((row) => row.name === name);
          expect(['count', 'totalNs', 'selfNs'].map((figure) => sum(nodes, figure))).toEqual([
            count,
            totalNs,
            selfNs,
          ]);
          const path = [];
          const outermost = topDown.filter((row) => {
            path.splice(row.depth - 1, Infinity, row.name);
            return path.indexOf(name) === row.depth - 1;
          });
          const once = sum(outermost, 'totalNs');
          expect(bottomUp.find((row) => row.name === name)).toMatchObject({
            count,
            selfNs,
            maxNs,
            totalNs: once,
          });
        }
      }),
      { seed: 14, numRuns: 60 },
    );
  });

  test('agree with the statistics of a recorded game, for each kind apart', async () => {
    const answers = new Answers(await openFixture('renderer-0.14.0'));
    for (const kind of ['gpu', 'cpu']) {
      const order = { column: 'Name', descending: false };
      const figures = ({ rows }) =>
        rows.map((row) => [row.name, row.line, row.count, row.selfNs, row.maxNs, row.launchedGpuNs]).sort();
      const table = answers.to('totals', {
        scope: {},
        order,
        filter: { text: '', kind },
        offset: 0,
        limit: 500,
      });
      expect(table.rows.length).toBeGreaterThan(3);
      expect(table.rows.some((row) => row.launchedGpuNs > 0)).toBe(kind === 'cpu');
      expect(figures(pageOf(answers, { ...BOTTOM_UP, kind }))).toEqual(figures(table));
    }
  });

  test('pass over a suspect section, and keep what ran inside it', () => {
    const trace = traceOf([
      zone('leak', 0, 'open', zone('work', 0, 5), zone('leak', 10, 'open', zone('work', 10, 15))),
    ]);
    expect(treeOf(trace)).toEqual(['work 10 10 ×2']);
  });

  test('take names that count for one zone', () => {
    const steps = [0, 1, 2, 3].map((step) =>
      zone(`step ${step}`, 10 * step, 10 * step + 8, zone('mip 0', 10 * step, 10 * step + 1)),
    );
    expect(treeOf(traceOf(steps, { frameMarks: [0, 10, 20, 30, 40] }))).toEqual([
      'step # 32 28 ×4',
      '  mip 0 4 4 ×4',
    ]);
  });

  test('are of one track, or of all of a kind', async () => {
    const trace = await openFixture('renderer-0.14.0');
    const answers = new Answers(trace);
    const threads = [...trace.tracks.keys()].filter((track) => trace.tracks[track].kind === 'cpu');
    const each = threads.map((track) => pageOf(answers, { kind: 'cpu', track }));
    expect(each.filter(({ wholeNs }) => wholeNs > 0).length).toBeGreaterThan(1);
    expect(sum(each, 'wholeNs')).toBe(pageOf(answers, { kind: 'cpu' }).wholeNs);
  });
});

describe('a frame', () => {
  const trace = traceOf(
    [submitted(1, 2, zone('late', 90, 130)), submitted(101, 102, zone('next', 130, 150))],
    { frameMarks: [0, 100, 200] },
  );
  const at = (timeNs) => pageOf(new Answers(trace), { scope: { type: 'frame', set: 0, timeNs } });

  test('has the GPU work that it submitted, whole', () => {
    expect(outline(at(0).rows)).toEqual(['late 40 40 ×1']);
    expect(outline(at(100).rows)).toEqual(['next 20 20 ×1']);
  });

  test('is the nearest one, at a time outside them all', () => {
    expect([-50, 99, 200, 900].map((timeNs) => at(timeNs).frame.number)).toEqual([1, 1, 2, 2]);
  });
});

describe('the rows', () => {
  test('begin with the hot path open, and go by what the user opens and closes in any scope or run', () => {
    const { rows } = pageOf(new Answers(scene()));
    expect(names(rows)).toEqual(['opaque', '  draw', '  sky', 'shadows']);
    const nextRun = new Answers(
      traceOf([zone('shadows', 0, 5, zone('draw', 0, 1)), zone('opaque', 5, 20, zone('sky', 5, 6))]),
    );
    const scope = { type: 'time', range: { startNs: 0, endNs: 15 } };
    const page = pageOf(nextRun, { scope, closed: [rows[0].id], opened: [rows[3].id], chosen: rows[3].id });
    expect([names(page.rows), page.indexOfChosen]).toEqual([['opaque', 'shadows', '  draw'], 1]);
  });

  test('are filtered to the matches, with what is around and inside them', () => {
    const filtered = (filter, changes = {}) =>
      names(pageOf(new Answers(scene()), { filter, ...changes }).rows);
    expect(filtered('DRAW')).toEqual(['opaque', '  draw', 'shadows', '  draw']);
    expect(names(allRows(new Answers(scene()), { filter: 'shad' }))).toEqual(['shadows', '  draw']);
    expect(filtered('opaque', BOTTOM_UP)).toEqual(['opaque']);
    expect(filtered('fog')).toEqual([]);
  });

  test("lead to the longest section, and bottom up to the caller's own source", () => {
    const trace = scene();
    const [, underOpaque, underShadows] = allRows(new Answers(trace), BOTTOM_UP);
    expect([underOpaque.longest.zone, underShadows.longest.zone]).toEqual([4, 2]);
    expect(underShadows.source).toEqual(findZone(trace, 'shadows', 'gpu'));
  });

  test('are found from a section, unless that is outside the scope', () => {
    const answers = new Answers(scene());
    const rows = allRows(answers);
    const pathOf = (changes = {}) =>
      answers.to('callPathOf', { ...VIEW, section: { track: 0, zone: 2 }, ...changes });
    expect(pathOf()).toEqual([rows[3].id, rows[4].id]);
    expect(pathOf(BOTTOM_UP)).toEqual([pageOf(answers, BOTTOM_UP).rows[0].id]);
    expect(pathOf({ scope: { type: 'time', range: { startNs: 30, endNs: 99 } } })).toEqual([]);
    expect(answers.to('hotPath', { ...VIEW, from: [rows[3].id] })).toEqual(pathOf());
  });
});

describe('the flame graph', () => {
  const flameOf = (answers, changes = {}) => answers.to('flameGraph', { ...VIEW, zoom: [], ...changes });
  const bars = ({ cells }) =>
    cells.map(
      ({ node, row, left, width }) =>
        `${node.name} ${row} ${Math.round(100 * left)}+${Math.round(100 * width)}`,
    );

  test('gives each node its share of the zoomed one', () => {
    const answers = new Answers(scene());
    const whole = flameOf(answers);
    expect(bars(whole)).toEqual([
      'opaque 1 0+60',
      'draw 2 0+30',
      'sky 2 30+5',
      'shadows 1 60+40',
      'draw 2 60+25',
    ]);
    const { id } = whole.cells[0].node;
    const zoomed = flameOf(answers, { zoom: [id, 404] });
    expect([zoomed.zoom, bars(zoomed)]).toEqual([[id], ['opaque 1 0+100', 'draw 2 0+50', 'sky 2 50+8']]);
  });

  test('keeps children that overlap inside their parent', () => {
    const trace = traceOf([zone('pass', 0, 10, zone('a', 0, 9), zone('b', 1, 7))]);
    expect(bars(flameOf(new Answers(trace)))).toEqual(['pass 1 0+100', 'a 2 0+60', 'b 2 60+40']);
  });

  test('and the rows stay small for a tree of any width or depth', () => {
    const builder = new TraceBuilder();
    const track = builder.addTrack({ name: 'queue', kind: 'gpu' });
    const site = (name) => builder.site({ name, kind: 'gpu', color: 0 });
    let now = 0;
    const nest = (outer, depth) => {
      track.begin(site(outer), now);
      for (let level = 1; level < depth; level++) track.begin(site('inner'), now);
      now += depth;
      for (let level = 0; level < depth; level++) track.end(now);
    };
    const word = (number) => number.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
    nest('deep', 12_000);
    for (let name = 0; name < 300; name++) nest(`tall ${word(name)}`, 100);
    for (let name = 0; name < 3000; name++) nest(`flat ${word(name)}`, 1);
    const answers = new Answers(builder.finish());

    const { cells, rests } = flameOf(answers);
    expect(cells.length + rests.length).toBeLessThanOrEqual(MOST_BARS);
    expect(rests.map(({ count }) => count)).toEqual([1, 3300]);
    expect(pageOf(answers, { limit: Infinity }).rows).toHaveLength(500);
    expect(pageOf(answers, { filter: 'inner', limit: 1 }).rowCount).toBe(256 + 300 * 100);

    const path = answers.to('callPathOf', { ...VIEW, section: { track: 0, zone: 11_999 } });
    const page = pageOf(answers, { opened: path, offset: 1990, limit: 5, chosen: path.at(-1) });
    expect([page.above, page.indexOfChosen]).toEqual([path.slice(0, 1990), 1999]);
    expect(flameOf(answers, { zoom: path }).cells[0]).toMatchObject({ row: 1, node: { depth: 1998 } });
    expect(pageOf(answers, { ...BOTTOM_UP, limit: 1 }).rows[0]).toMatchObject({
      name: 'inner',
      totalNs: 42_000,
    });
  });
});

describe('a comparison', () => {
  /** `passesOf(frame)` gives the milliseconds of the zone `draw` inside each pass. */
  function capture(passesOf, { frames = 20, isMarked = true } = {}) {
    const marks = Array.from({ length: frames + 1 }, (_, frame) => frame * 16 * MS);
    const zones = marks.slice(0, -1).flatMap((time, frame) =>
      Object.entries<number>(passesOf(frame)).map(([name, ms]) => {
        const start = time;
        time += ms * MS;
        return zone(name, start, time, zone('draw', start, time));
      }),
    );
    return traceOf(zones, { frameMarks: isMarked ? marks : [] });
  }

  function compare(own, other, answers = new Answers(own)) {
    const slots = answers.to('countingSlots', undefined);
    answers.to('compareWith', { slots, measurements: new Answers(other).to('measurements', slots) });
    return answers;
  }

  const scope = { type: 'comparison', isSwapped: false };
  const changes = (answers, request = {}) =>
    outline(allRows(answers, { scope, ...request }), ({ change }) =>
      [change.verdict, change.baseNs / MS, change.newNs / MS].join(' '),
    );
  const before = capture((frame) => ({ sky: 5, shadows: frame === 3 ? 9 : 2, old: 1 }), { frames: 30 });
  const after = capture(() => ({ sky: 5, shadows: 4, fog: 0.5 }));

  test('judges each stack by its median frame, which neither a hitch nor a longer run moves', () => {
    expect(changes(compare(after, before)).filter((line) => line.includes('draw'))).toEqual([
      '  draw slower 2 4',
      '  draw removed 1 0',
      '  draw added 0 0.5',
      '  draw same 5 5',
    ]);
  });

  test('opens the way to a change, through a zone that stayed the same', () => {
    const run = (splitMs) => {
      const marks = Array.from({ length: 11 }, (_, frame) => frame * 16 * MS);
      const zones = marks
        .slice(0, -1)
        .flatMap((time) => [
          zone('sky', time, time + 9 * MS, zone('clouds', time, time + MS)),
          zone('post', time + 9 * MS, time + 15 * MS, zone('bloom', time + 9 * MS, time + splitMs * MS)),
        ]);
      return traceOf(zones, { frameMarks: marks });
    };
    expect(names(pageOf(compare(run(12), run(10)), { scope }).rows)).toEqual(['sky', 'post', '  bloom']);
  });

  test('judges self time bottom up, over all the stacks of a node', () => {
    const rows = changes(compare(after, before), BOTTOM_UP);
    expect(rows.slice(0, 2)).toEqual(['draw slower 8 9.5', '  shadows slower 2 4']);
  });

  test('gives the verdicts of the Compare tab to zones that have one stack', async () => {
    const [base, next] = await Promise.all(['renderer-0.14.0', 'stalls-lock-0.14.0'].map(openFixture));
    const answers = compare(next, base);
    const request = { isSwapped: false, filter: '', order: { column: 'name' }, first: 0, count: 500 };
    const table = answers.to('comparison', request).rows;
    const nodes = ['gpu', 'cpu'].flatMap((kind) => allRows(answers, { scope, kind }));
    const single = nodes.filter(
      (node) => nodes.filter(({ name, kind }) => name === node.name && kind === node.kind).length === 1,
    );
    expect(single.length).toBeGreaterThan(10);
    for (const { name, kind, change, hasChildren } of single) {
      const row = table.find((each) => each.name === name && each.kind === kind);
      // In the tree, a GPU zone that wraps others has their work.
      expect(row).toMatchObject(kind === 'gpu' && hasChildren ? { ...change, work: row.work } : change);
    }
  });

  test('swaps, leads only into the open capture, and draws what was removed', () => {
    const answers = compare(after, before);
    const swapped = { scope: { ...scope, isSwapped: true } };
    expect(changes(answers, swapped)).toEqual(changes(compare(before, after)));
    const { cells } = answers.to('flameGraph', { ...VIEW, ...swapped, zoom: [] });
    const cellOf = (name) => cells.find(({ node }) => node.name === name);
    expect(cellOf('fog').node).toMatchObject({
      change: { verdict: 'removed' },
      source: findZone(after, 'fog', 'gpu'),
    });
    expect(cellOf('old').node.source).toBeUndefined();
    expect(cellOf('old').width / cellOf('sky').width).toBeCloseTo(0.1);
  });

  test('follows a change of the other file', () => {
    const answers = compare(after, before);
    expect(changes(answers)[0]).toBe('shadows slower 2 4');
    expect(changes(compare(after, after, answers))[0]).toBe('sky same 5 5');
  });

  test('goes by sections if one capture has no frames, and is not made with totals', () => {
    const unmarked = capture(() => ({ shadows: 3 }), { isMarked: false });
    const { basis, rows } = pageOf(compare(after, unmarked), { scope, filter: 'shadows' });
    expect([basis, rows[0].change]).toMatchObject(['section', { baseNs: 3 * MS, newNs: 4 * MS }]);
    const totals = { ...traceOf([]), totals: [{ name: 'sky', kind: 'cpu', count: 9, totalNs: MS }] };
    const page = pageOf(compare(after, totals), { scope });
    expect([page.basis, page.rows[0].change, page.rows[0].totalNs]).toEqual(['mean', undefined, 100 * MS]);
  });

  test('does not call a zone added that the base has without a time', () => {
    const untimed = traceOf([zone('sky', 0, NaN), zone('fog', 5, 6)], { frameMarks: [0, 10] });
    expect(changes(compare(after, untimed))).toContain('sky same 0 5');
  });

  test('sets two ranges of frames against each other', () => {
    const answers = new Answers(capture((frame) => ({ shadows: frame < 10 ? 2 : 3, sky: 5 })));
    const ranges = { set: 0, base: { first: 1, last: 10 }, next: { first: 11, last: 20 } };
    const [shadows] = pageOf(answers, { scope: { ...scope, ranges } }).rows;
    expect(shadows).toMatchObject({
      change: { verdict: 'slower', baseNs: 2 * MS, newNs: 3 * MS },
      maxNs: 3 * MS,
    });
  });

  test('keeps some whole frames of a capture that has too many samples', () => {
    const trace = capture(() => ({ shadows: 2, sky: 5 }), { frames: 500 });
    const { byFrame, frameCount } = measureCalls(
      trace,
      { stable: (name) => name, frameSet: trace.frameSets[0] },
      300,
    );
    expect(byFrame.share).toBe(1 / 8);
    expect(Math.abs(frameCount - 500 / 8)).toBeLessThan(3);
    expect(byFrame.length).toBe(4 * frameCount);
  });
});
