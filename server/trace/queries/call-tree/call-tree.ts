/**
 * Stacks as a tree, in either direction. Nodes are made when they are first asked for, since the whole tree
 * bottom up has a node for each label of each stack.
 */

import { memoised } from '../../../collections';
import type { CallDirection, CallPath } from '../../../protocol/call-tree';
import type { Nanoseconds, ZoneKind, ZoneRef, ZoneTotal } from '../../../protocol/capture';
import type { ZoneComparison } from '../../../protocol/comparison';
import { Groups } from '../../model/groups';
import { NONE } from '../../model/trace';
import type { Label } from './labels';
import { ROOT, type Stacks } from './stacks';

/** What the two directions of a tree are made from. */
export interface Calls {
  kind: ZoneKind;
  labels: Label[];
  stacks: Stacks;
  /** By stack, the GPU work that was launched inside it. */
  launchedNs?: Float64Array;
  /** In a comparison: of these stacks together. */
  changeOf?: (label: Label, rows: number[], time: 'total' | 'self') => ZoneComparison;
}

export class CallTree {
  readonly root: TreeNode;
  readonly wholeNs: Nanoseconds;
  /** Group n + 1 has the rows whose parent is row n. */
  private readonly byParent: Groups;
  /** By row: its place when each stack is followed by its descendants, and the place after the last of those. */
  private readonly place: Uint32Array;
  private readonly placeAfter: Uint32Array;

  constructor(
    readonly calls: Calls,
    readonly direction: CallDirection,
  ) {
    const { parent, length } = calls.stacks;
    const parents = new Uint32Array(parent).map((row) => row + 1);
    this.byParent = Groups.of(parents, length + 1);
    const sizes = new Uint32Array(length).fill(1);
    for (let row = length - 1; row > ROOT; row--) sizes[parent[row]!]! += sizes[row]!;
    this.place = new Uint32Array(length);
    this.placeAfter = new Uint32Array(length).fill(1);
    for (let row = ROOT + 1; row < length; row++) {
      this.place[row] = this.placeAfter[parent[row]!]!;
      this.placeAfter[row] = this.place[row]! + 1;
      this.placeAfter[parent[row]!]! += sizes[row]!;
    }
    this.root = new TreeNode(this, undefined, [], []);
    this.wholeNs = this.root.childrenNs;
  }

  /** The last node of the path that this tree has. */
  follow(path: CallPath): TreeNode {
    let node = this.root;
    for (const wanted of path) {
      const child = node.children.find(({ id }) => id === wanted);
      if (!child) break;
      node = child;
    }
    return node;
  }

  rowsUnder(row: number): Uint32Array {
    return this.byParent.get(row + 1);
  }

  /** All but the root, each followed by its descendants. */
  allRows(): number[] {
    const rows = new Uint32Array(this.place.length);
    this.place.forEach((place, row) => (rows[place] = row));
    return [...rows.subarray(1)];
  }

  /**
   * Adds up a column over rows that are in the order of `allRows`. A row inside another adds nothing, so recursion
   * counts once.
   */
  sumOf(column: Float64Array, rows: number[]): Nanoseconds {
    let totalNs = 0;
    let countedUntil = 0;
    for (const row of rows) {
      if (this.place[row]! < countedUntil) continue;
      totalNs += column[row]!;
      countedUntil = this.placeAfter[row]!;
    }
    return totalNs;
  }
}

export class TreeNode {
  readonly depth: number;
  readonly count: number = 0;
  readonly totalNs: Nanoseconds;
  readonly selfNs: Nanoseconds = 0;
  readonly maxNs?: Nanoseconds;
  readonly longest?: ZoneRef;
  private known: { id?: number; children?: TreeNode[]; change?: ZoneComparison } = {};

  constructor(
    private readonly tree: CallTree,
    readonly parent: TreeNode | undefined,
    /** The stacks whose time it has. Top down there is one. */
    readonly rows: number[],
    /** For each of those, the stack that ends in this node's label. Bottom up, that is further out at each level. */
    private readonly reached: number[],
  ) {
    const { labels, stacks } = tree.calls;
    this.depth = parent ? parent.depth + 1 : 0;
    this.totalNs = tree.sumOf(stacks.totalNs, rows);
    for (const row of rows) {
      this.count += stacks.count[row]!;
      if (!labels[stacks.label[row]!]!.role) this.selfNs += stacks.selfNs[row]!;
      if (stacks.longestTrack[row] === NONE || stacks.longestNs[row]! <= (this.maxNs ?? -1)) continue;
      this.maxNs = stacks.longestNs[row];
      this.longest = { track: stacks.longestTrack[row]!, zone: stacks.longestZone[row]! };
    }
  }

  /** The index of its label. The root has none. */
  get labelId(): number {
    return this.tree.calls.stacks.label[this.reached[0]!]!;
  }

  get label(): Label {
    return this.tree.calls.labels[this.labelId]!;
  }

  get id(): number {
    const { calls, direction } = this.tree;
    if (!this.parent) return hashOf(`${calls.kind} ${direction}`, 0);
    // From the top, since a tree may be deeper than the call stack of this program.
    if (this.known.id === undefined)
      for (const node of this.lineage((each) => each.known.id === undefined))
        node.known.id = hashOf(node.label.key, node.parent!.id);
    return this.known.id!;
  }

  get path(): CallPath {
    return this.lineage().map(({ id }) => id);
  }

  /** Its figures as a row of the statistics has them. */
  get total(): ZoneTotal {
    const { tree, rows, count, totalNs, selfNs, maxNs } = this;
    const { name, kind, file, line } = this.label;
    const { launchedNs } = tree.calls;
    const launchedGpuNs = (launchedNs && tree.sumOf(launchedNs, rows)) || undefined;
    return { name, kind, file, line, count, totalNs, selfNs, maxNs, launchedGpuNs };
  }

  /** The time that its share and its width are measured by. */
  get weightNs(): Nanoseconds {
    return this.tree.direction === 'top-down' ? this.totalNs : this.selfNs;
  }

  get childrenNs(): Nanoseconds {
    return this.children.reduce((sum, { weightNs }) => sum + weightNs, 0);
  }

  get hasChildren(): boolean {
    const { tree, reached } = this;
    if (tree.direction === 'top-down') return tree.rowsUnder(reached[0]!).length > 0;
    return reached.some((row) => tree.calls.stacks.parent[row] !== ROOT);
  }

  /** The heaviest first. */
  get children(): TreeNode[] {
    return (this.known.children ??= (
      this.tree.direction === 'top-down' ? this.callees() : this.callers()
    ).sort((a, b) => b.weightNs - a.weightNs || b.totalNs - a.totalNs));
  }

  get change(): ZoneComparison | undefined {
    const { calls, direction } = this.tree;
    const time = direction === 'top-down' ? 'total' : 'self';
    return (this.known.change ??= calls.changeOf?.(this.label, this.rows, time));
  }

  /** Its ancestors and itself, without the root, and from the top. Going up, it stops at the first that fails. */
  lineage(passes: (node: TreeNode) => boolean = () => true): TreeNode[] {
    const nodes: TreeNode[] = [this];
    while (nodes.at(-1)!.parent && passes(nodes.at(-1)!)) nodes.push(nodes.at(-1)!.parent!);
    return nodes.slice(0, -1).reverse();
  }

  /** A section of its own label. Bottom up, `longest` is one of the zone at the top level. */
  get source(): ZoneRef | undefined {
    const { longestTrack, longestZone } = this.tree.calls.stacks;
    const row = this.reached.find((each) => longestTrack[each] !== NONE);
    return row === undefined ? undefined : { track: longestTrack[row]!, zone: longestZone[row]! };
  }

  private callees(): TreeNode[] {
    return Array.from(this.tree.rowsUnder(this.rows[0] ?? ROOT), (row) => {
      const rows = [row];
      return new TreeNode(this.tree, this, rows, rows);
    });
  }

  private callers(): TreeNode[] {
    const { parent, label } = this.tree.calls.stacks;
    const rows = this.parent ? this.rows : this.tree.allRows();
    const reached = this.parent ? this.reached.map((row) => parent[row]!) : rows;
    const byLabel = new Map<number, { rows: number[]; reached: number[] }>();
    reached.forEach((caller, at) => {
      if (caller === ROOT) return;
      const group = memoised(byLabel, label[caller]!, () => ({ rows: [], reached: [] }));
      group.rows.push(rows[at]!);
      group.reached.push(caller);
    });
    return Array.from(byLabel.values(), (group) => new TreeNode(this.tree, this, group.rows, group.reached));
  }
}

/** Of 53 bits, so that even a million nodes are unlikely to share one. */
function hashOf(text: string, seed: number): number {
  let low = seed >>> 0;
  let high = Math.floor(seed / 2 ** 32);
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ (low >>> 15) ^ text.charCodeAt(at), 0x9e3779b1);
    high = Math.imul(high ^ (high >>> 13) ^ low, 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
