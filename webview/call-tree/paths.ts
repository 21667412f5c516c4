/** The page has only some rows of a tree, so it goes by the paths to them. */

import type { CallPath, CallRows, Expansion, FlameGraph } from '../../server/protocol/call-tree';

/** Of either sort. The oldest are forgotten, since each request carries them all. */
const MOST_REMEMBERED = 4000;

/** @param at Its place among the rows that are loaded. */
export function pathOfRow({ above, rows }: Pick<CallRows, 'above' | 'rows'>, at: number): CallPath {
  return descend(above, rows.slice(0, at + 1));
}

export function pathOfCell({ zoom, cells }: Pick<FlameGraph, 'zoom' | 'cells'>, at: number): CallPath {
  const nodes = cells.slice(0, at + 1).map(({ node }) => node);
  return descend(zoom, nodes);
}

/** To the last of these nodes, each of which is followed by its descendants. */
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

/** Those that it has keep their place, so that a step among open nodes asks for the same rows. */
const adding = (all: number[], ids: number[]): number[] =>
  [...new Set([...all, ...ids])].slice(-MOST_REMEMBERED);

function without(all: number[], ids: number[]): number[] {
  const dropped = new Set(ids);
  return all.filter((id) => !dropped.has(id));
}
