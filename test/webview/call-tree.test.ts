import { expect, test } from 'vitest';
import { FLAME_STEPS, pathOfCell, pathOfRow, withClosed, withOpened } from '../../webview/call-tree/paths';
import { briefFigure, briefName, describeFigures } from '../../webview/call-tree/wording';

const nodes = (...depths) => depths.map((depth, at) => ({ id: 10 + at, depth }));

test('finds the path to a row whose ancestors are not loaded', () => {
  const page = { above: [1, 2], rows: nodes(3, 4, 2, 1, 2) };
  expect(page.rows.map((_, at) => pathOfRow(page, at).join(' '))).toEqual([
    '1 2 10',
    '1 2 10 11',
    '1 12',
    '13',
    '13 14',
  ]);
});

test('finds the path to a cell above or below the zoomed one', () => {
  const graph = { zoom: [1, 10, 11], cells: nodes(2, 3, 4, 4).map((node) => ({ node })) };
  expect([0, 3].map((at) => pathOfCell(graph, at).join(' '))).toEqual(['1 10', '1 10 11 13']);
});

test('remembers a node as open or as closed, and forgets the oldest of thousands', () => {
  const expansion = withClosed(withOpened({ opened: [1], closed: [2] }, [2, 3]), [1]);
  expect(expansion).toEqual({ opened: [2, 3], closed: [1] });
  const { opened } = withOpened(
    expansion,
    Array.from({ length: 3999 }, (_, id) => 100 + id),
  );
  expect([opened.length, opened[0]]).toEqual([4000, 3]);
});

test('steps to the parent, the heaviest child and along a level of the flame graph', () => {
  const cells = [1, 2, 3, 2, 1, 2].map((row) => ({ row }));
  const from = (at) =>
    ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight'].map((key) => FLAME_STEPS[key](cells, at));
  expect(from(0)).toEqual([-1, 1, -1, 4]);
  expect(from(3)).toEqual([0, -1, 1, 5]);
});

test('leaves out of a name only its own source location', () => {
  expect(briefName({ name: 'torch/nn/module.py(1779): _call_impl', line: 1779 })).toBe('_call_impl');
  expect(briefName({ name: 'pass(2): blur', line: 40 })).toBe('pass(2): blur');
});

test('gives a change in words and figures', () => {
  const changed = (verdict, baseNs, newNs) => ({
    change: { verdict, baseNs, newNs, basis: 'frame', noiseNs: 1 },
  });
  const texts = (node) => [briefFigure(node, 'top-down'), describeFigures(node, 'top-down')];
  expect(texts(changed('slower', 2e6, 3e6))).toEqual([
    '+50%',
    'slower, 2 ms → 3 ms per frame, +1 ms (+50.0%), noise ±1 ns',
  ]);
  expect(texts(changed('removed', 2e6, null))).toEqual(['removed', 'removed, 2 ms per frame']);
});
