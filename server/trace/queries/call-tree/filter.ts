import type { CallTree, TreeNode } from './call-tree';
import { ROOT } from './stacks';

/** Top down, it keeps each match with all that is around it and inside it. Bottom up, it keeps matches at the top level. */
export class TreeFilter {
  /** By row of the stacks. */
  private readonly hasMatchInside: Uint8Array;
  private readonly isKept: Uint8Array;

  /** @param matching 1 for each label that matches. */
  constructor(
    { calls, direction }: CallTree,
    private readonly matching: Uint8Array,
  ) {
    const { parent, label, length } = calls.stacks;
    this.hasMatchInside = new Uint8Array(length);
    this.isKept = new Uint8Array(length);
    for (let row = ROOT + 1; row < length; row++) this.isKept[row] = matching[label[row]!]!;
    if (direction === 'bottom-up') return;

    for (let row = length - 1; row > ROOT; row--)
      this.hasMatchInside[parent[row]!]! |= this.isKept[row]! | this.hasMatchInside[row]!;
    for (let row = ROOT + 1; row < length; row++) this.isKept[row]! |= this.isKept[parent[row]!]!;
  }

  matches({ labelId }: TreeNode): boolean {
    return this.matching[labelId] === 1;
  }

  leadsToMatch({ rows }: TreeNode): boolean {
    return this.hasMatchInside[rows[0]!] === 1;
  }

  keeps(node: TreeNode): boolean {
    return this.isKept[node.rows[0]!] === 1 || this.leadsToMatch(node);
  }
}
