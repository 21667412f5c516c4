/** Lays out as much of a tree as can be seen. */

import type { FlameBar, FlameGraph } from '../../../protocol/call-tree';
import type { TreeNode } from './call-tree';

export const MOST_BARS = 1500;
const MOST_LEVELS = 150;
/** A bar narrower than this share of the graph, which is two or three pixels, is not drawn. */
const NARROWEST = 1 / 500;
/** How many of the zoomed node's ancestors are drawn above it. */
const MOST_ANCESTORS = 2;

type Cell = FlameBar & { node: TreeNode };

interface Flame {
  cells: Cell[];
  rests: FlameGraph['rests'];
}

export function flameOf(zoomed: TreeNode): Flame {
  const above = zoomed.lineage(({ depth }) => depth >= zoomed.depth - MOST_ANCESTORS);
  for (let narrowest = NARROWEST; ; narrowest *= 2) {
    const flame: Flame = {
      cells: above.map((node, at) => ({ node, row: at + 1, left: 0, width: 1 })),
      rests: [],
    };
    const isFull = (): boolean => flame.cells.length + flame.rests.length > MOST_BARS;

    function addChildren({ node, row, left, width }: Cell): void {
      // GPU children may overlap, and so add up to more than their parent.
      const { children, childrenNs } = node;
      const widthPerNs = width / Math.max(node.weightNs, childrenNs);
      const end = left + childrenNs * widthPerNs;
      if (childrenNs === 0) return;
      for (const [at, child] of children.entries()) {
        if (isFull() || child.weightNs === 0) return;
        const cell = { node: child, row: row + 1, left, width: child.weightNs * widthPerNs };
        if (cell.width < narrowest || row >= MOST_LEVELS) {
          flame.rests.push({ row: cell.row, left, width: end - left, count: children.length - at });
          return;
        }
        flame.cells.push(cell);
        addChildren(cell);
        left += cell.width;
      }
    }

    addChildren({ node: zoomed, row: above.length, left: 0, width: 1 });
    if (!isFull()) return flame;
  }
}
