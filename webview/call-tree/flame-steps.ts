/** Where the arrow keys lead in a flame graph, whose cells are each followed by their descendants. */

import type { FlameCell } from '../../server/protocol/call-tree';

type Step = (cells: Pick<FlameCell, 'row'>[], from: number) => number;

/** Each gives the index of a cell, or -1. */
export const FLAME_STEPS: Partial<Record<string, Step>> = {
  ArrowUp: (cells, from) => cells.findLastIndex(({ row }, at) => at < from && row < cells[from]!.row),
  ArrowDown: (cells, from) => ((cells[from + 1]?.row ?? 0) > cells[from]!.row ? from + 1 : -1),
  ArrowLeft: (cells, from) => cells.findLastIndex(({ row }, at) => at < from && row === cells[from]!.row),
  ArrowRight: (cells, from) => cells.findIndex(({ row }, at) => at > from && row === cells[from]!.row),
  Home: (cells, from) => cells.findIndex(({ row }) => row === cells[from]!.row),
  End: (cells, from) => cells.findLastIndex(({ row }) => row === cells[from]!.row),
};
