/** Indexes sorted into numbered groups, all in one array. */
export class Groups {
  private constructor(
    /** Group after group, each in the order in which it was filled. */
    readonly members: Uint32Array,
    /** Where each group starts in `members`, and last where they all end. */
    readonly offsets: Uint32Array,
  ) {}

  /** Puts each index of `groupOf` in the group named there, taking them in `order` if there is one. */
  static of(groupOf: Uint32Array, groupCount: number, order?: Uint32Array): Groups {
    const offsets = new Uint32Array(groupCount + 1);
    for (let index = 0; index < groupOf.length; index++) offsets[groupOf[index]! + 1]!++;
    for (let group = 0; group < groupCount; group++) offsets[group + 1]! += offsets[group]!;

    const members = new Uint32Array(groupOf.length);
    const next = offsets.slice();
    for (let step = 0; step < groupOf.length; step++) {
      const index = order ? order[step]! : step;
      members[next[groupOf[index]!]!++] = index;
    }
    return new Groups(members, offsets);
  }

  /** The same groups, with only the members for which `kept` is not 0. */
  only(kept: Uint8Array): Groups {
    const members = new Uint32Array(this.members.length);
    const offsets = new Uint32Array(this.offsets.length);
    let length = 0;
    for (let group = 0; group < this.count; group++) {
      const all = this.get(group);
      for (let position = 0; position < all.length; position++) {
        if (kept[all[position]!]) members[length++] = all[position]!;
      }
      offsets[group + 1] = length;
    }
    return new Groups(members.slice(0, length), offsets);
  }

  get count(): number {
    return this.offsets.length - 1;
  }

  get(group: number): Uint32Array {
    return this.members.subarray(this.offsets[group], this.offsets[group + 1]);
  }
}
