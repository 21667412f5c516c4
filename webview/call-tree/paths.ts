/** Finds the way in a call tree. The page has only some of its rows, so it knows a node by the path to it. */

import type { CallPath, CallRows, Expansion, FlameCell, FlameGraph } from '../../server/protocol/call-tree';

/** This limits both the opened and the closed nodes. The oldest are forgotten, since each request carries them all. */
const MOST_REMEMBERED = 4000;

/** @param at Its place among the rows that are loaded. */
export function pathOfRow({ above, rows }: Pick<CallRows, 'above' | 'rows'>, at: number): CallPath {
  return descend(above, rows.slice(0, at + 1));
}

export function pathOfCell({ zoom, cells }: Pick<FlameGraph, 'zoom' | 'cells'>, at: number): CallPath {
  const nodes = cells.slice(0, at + 1).map(({ node }) => node);
  return descend(zoom, nodes);
}

/** The path to the last of these nodes, each of which is followed by its descendants. */
function descend(from: CallPath, nodes: { id: number; depth: number }[]): CallPath {
  const path = [...from];
  for (const { id, depth } of nodes) path.splice(depth - 1, Infinity, id);
  return path;
}

export function withOpened({ opened, closed }: Expansion, ids: number[]): Expansion {
  return { opened: adding(opened, ids), closed: without(closed, ids) };
}

export function withClosed({ opened, closed }: Expansion, ids: number[]): Expansion {
  return { opened: without(opened, ids), closed: adding(closed, ids) };
}

/** Ids that are already listed keep their place, so that a step among open nodes asks for the same rows. */
const adding = (all: number[], ids: number[]): number[] =>
  [...new Set([...all, ...ids])].slice(-MOST_REMEMBERED);

function without(all: number[], ids: number[]): number[] {
  const dropped = new Set(ids);
  return all.filter((id) => !dropped.has(id));
}

type Step = (cells: Pick<FlameCell, 'row'>[], from: number) => number;

/** Where the arrow keys lead in a flame graph, whose cells are each followed by their descendants. -1 is nowhere. */
export const FLAME_STEPS: Partial<Record<string, Step>> = {
  ArrowUp: (cells, from) => cells.findLastIndex(({ row }, at) => at < from && row < cells[from]!.row),
  ArrowDown: (cells, from) => ((cells[from + 1]?.row ?? 0) > cells[from]!.row ? from + 1 : -1),
  ArrowLeft: (cells, from) => cells.findLastIndex(({ row }, at) => at < from && row === cells[from]!.row),
  ArrowRight: (cells, from) => cells.findIndex(({ row }, at) => at > from && row === cells[from]!.row),
  Home: (cells, from) => cells.findIndex(({ row }) => row === cells[from]!.row),
  End: (cells, from) => cells.findLastIndex(({ row }) => row === cells[from]!.row),
};
