import { NONE, type Zones } from './trace';
import { Groups } from './groups';

/**
 * The zones with each followed by its descendants, as they are stored, but with siblings in order of start.
 * Undefined if that is the stored order already, as it is on most tracks.
 */
export function timeOrder(zones: Zones): Uint32Array | undefined {
  if (siblingsAreInOrder(zones)) return undefined;

  // Group 0 is the top level; group n + 1 has the children of zone n.
  const byParent = Groups.of(
    new Uint32Array(zones.parent).map((parent) => parent + 1),
    zones.length + 1,
  );
  const { members, offsets } = byParent;
  const order = new Uint32Array(zones.length);
  const pending: number[] = [];
  const visitChildren = (parent: number): void => {
    const [from, to] = [offsets[parent + 1]!, offsets[parent + 2]!];
    if (to - from > 1) byParent.get(parent + 1).sort(byStart(zones));
    for (let member = to - 1; member >= from; member--) pending.push(members[member]!);
  };

  visitChildren(NONE);
  for (let step = 0; step < order.length; step++) {
    order[step] = pending.pop()!;
    visitChildren(order[step]!);
  }
  return order;
}

/** A walk that is longer than this is worth an index. A leak in each frame makes every walk so. */
const LONG_WALK = 1024;

/** Made on demand, so only for zones that no check will revise again. */
const subtreeEndsByZones = new WeakMap<Zones, Uint32Array>();
const trustedByZones = new WeakMap<Zones, Int32Array>();

/** In order of start. */
export function childrenOf(zones: Zones, parent: number): number[] {
  const children: number[] = [];
  const subtreeEnds = subtreeEndsByZones.get(zones);
  let zone = parent + 1;
  for (; zone < zones.length && zones.parent[zone]! >= parent; zone = subtreeEnds?.[zone] ?? zone + 1) {
    if (zones.parent[zone] === parent) children.push(zone);
  }
  if (!subtreeEnds && zone - parent - children.length > LONG_WALK) {
    subtreeEndsByZones.set(zones, subtreeEndsOf(zones));
  }
  return children.sort(byStart(zones));
}

/** For each zone, the row after its last descendant. */
function subtreeEndsOf({ parent, length }: Zones): Uint32Array {
  const ends = new Uint32Array(length);
  for (let zone = length - 1; zone >= 0; zone--) {
    ends[zone] ||= zone + 1;
    if (parent[zone] !== NONE) ends[parent[zone]!] ||= ends[zone]!;
  }
  return ends;
}

/** The zone itself unless it is flagged, else the nearest around it that is not, or `NONE`. */
export function nearestTrusted(zones: Zones, zone: number): number {
  const { parent, flags } = zones;
  for (let steps = 0; zone !== NONE && flags[zone] !== 0; steps++) {
    if (steps === LONG_WALK) trustedByZones.set(zones, trustedOf(zones));
    zone = trustedByZones.get(zones)?.[zone] ?? parent[zone]!;
  }
  return zone;
}

function trustedOf({ parent, flags, length }: Zones): Int32Array {
  const trusted = new Int32Array(length);
  for (let zone = 0; zone < length; zone++) {
    const above = parent[zone]!;
    if (flags[zone] === 0) trusted[zone] = zone;
    else trusted[zone] = above === NONE ? NONE : trusted[above]!;
  }
  return trusted;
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
