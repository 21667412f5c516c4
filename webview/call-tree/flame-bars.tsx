import type { VNode } from 'preact';
import type { CallDirection, CallNode, FlameBar, FlameCell } from '../../server/protocol/call-tree';
import { styleOf, VerdictIcon } from '../compare/verdict';
import { formatCount, formatNumber } from '../format';
import type { Theme } from '../theme';
import { briefFigure, briefName, describeFigures } from './wording';

type Style = Record<string, string | number>;

/** A change of this share of the base has the full colour. */
const GREAT_CHANGE = 0.5;

export const placeOf = ({ row, left, width }: FlameBar): Style => ({
  '--row': row,
  left: `${100 * left}%`,
  width: `${100 * width}%`,
});

interface BarProps {
  id: string;
  index: number;
  cell: FlameCell;
  direction: CallDirection;
  theme: Theme;
  isChosen: boolean;
  /** Whether it fills the width only because it is around the zoomed node. */
  isAncestor: boolean;
  /** Whether its children are drawn. */
  isOpen: boolean;
}

export function Bar({ id, index, cell, direction, theme, isChosen, isAncestor, isOpen }: BarProps): VNode {
  const { node, isFilteredOut } = cell;
  const { name, role, change, isMatch } = node;
  const classes = [
    change && `is-${styleOf(change)}`,
    role,
    isMatch && 'match',
    isAncestor && 'ancestor',
    isFilteredOut && 'filtered-out',
  ];
  return (
    <div
      id={id}
      role="treeitem"
      class={['bar', ...classes].filter(Boolean).join(' ')}
      data-cell={index}
      aria-label={[name, role, describeFigures(node, direction)].filter(Boolean).join(', ')}
      aria-level={node.depth}
      aria-expanded={node.hasChildren ? isOpen : undefined}
      aria-selected={isChosen}
      style={{ ...placeOf(cell), ...colorsOf(node, theme) }}
    >
      {change && change.verdict !== 'same' && <VerdictIcon zone={change} />}
      <span class="name">{briefName(node)}</span>
      <span class="figure">{briefFigure(node, direction)}</span>
    </div>
  );
}

/** The timeline's colours, or in a comparison how strong the colour of its verdict is. */
function colorsOf({ name, color, change }: CallNode, { zones }: Theme): Style {
  if (!change) {
    const { fill, label } = zones.colorsOf(name, color);
    return { '--fill': fill, '--label': label };
  }
  const { baseNs, newNs } = change;
  const share = baseNs && newNs !== null ? Math.abs(newNs / baseNs - 1) : 1;
  return { '--strength': Math.min(share / GREAT_CHANGE, 1) };
}

export function Rest({ rest }: { rest: FlameBar & { count: number } }): VNode {
  const title = `${formatCount(rest.count, 'more zone')}. Zoom in on the bar above, or see the tree.`;
  return (
    <div class="bar rest" style={placeOf(rest)} title={title} aria-hidden="true">
      <span class="name">{formatNumber(rest.count)} more</span>
    </div>
  );
}
