import { NONE, type Zones } from '../model/trace';
import { Groups } from './groups';

/**
 * The zones with each followed by its descendants, as they are stored, but with siblings in order of start.
 * Undefined if that is the stored order already, as it is on most tracks.
 */
export function timeOrder(zones: Zones): Uint32Array | undefined {
  if (siblingsAreInOrder(zones)) return undefined;

  // Group 0 is the top level; group n + 1 has the children of zone n.
  const families = Groups.of(
    new Uint32Array(zones.parent).map((parent) => parent + 1),
    zones.length + 1,
  );
  const { members, offsets } = families;
  const order = new Uint32Array(zones.length);
  const pending: number[] = [];
  const visitChildren = (parent: number): void => {
    const [from, to] = [offsets[parent + 1]!, offsets[parent + 2]!];
    if (to - from > 1) families.get(parent + 1).sort(byStart(zones));
    for (let member = to - 1; member >= from; member--) pending.push(members[member]!);
  };

  visitChildren(NONE);
  for (let step = 0; step < order.length; step++) {
    order[step] = pending.pop()!;
    visitChildren(order[step]!);
  }
  return order;
}

/** In order of start. */
export function childrenOf(zones: Zones, parent: number): number[] {
  const children: number[] = [];
  for (let zone = parent + 1; zone < zones.length && zones.parent[zone]! >= parent; zone++) {
    if (zones.parent[zone] === parent) children.push(zone);
  }
  return children.sort(byStart(zones));
}

function byStart({ start }: Zones): (a: number, b: number) => number {
  return (a, b) => start[a]! - start[b]! || a - b;
}

function siblingsAreInOrder({ start, parent }: Zones): boolean {
  for (let zone = 1; zone < start.length; zone++) {
    if (parent[zone] === zone - 1) continue;
    let sibling = zone - 1;
    while (parent[sibling] !== parent[zone]) sibling = parent[sibling]!;
    if (start[zone]! < start[sibling]!) return false;
  }
  return true;
}
