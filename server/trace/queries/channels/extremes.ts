/** How many entries of a level one entry of the next stands for. */
const FAN_OUT = 16;

/** Finds the least or the greatest of any run of values without visiting them all. */
export class Extremes {
  private readonly levels: Float64Array[];

  constructor(
    values: Float64Array,
    private readonly pick: (a: number, b: number) => number,
  ) {
    this.levels = [values];
    for (let below = values; below.length >= FAN_OUT; below = this.levels.at(-1)!) {
      const level = new Float64Array(Math.floor(below.length / FAN_OUT));
      for (let entry = 0; entry < level.length; entry++) {
        let best = below[entry * FAN_OUT]!;
        for (let offset = 1; offset < FAN_OUT; offset++) best = pick(best, below[entry * FAN_OUT + offset]!);
        level[entry] = best;
      }
      this.levels.push(level);
    }
  }

  /** The extreme of the values in `[from, to)`, which must not be empty. */
  of(from: number, to: number): number {
    let best = this.levels[0]![from]!;
    for (const level of this.levels) {
      while (from < to && from % FAN_OUT !== 0) best = this.pick(best, level[from++]!);
      while (from < to && to % FAN_OUT !== 0) best = this.pick(best, level[--to]!);
      if (from === to) break;
      from /= FAN_OUT;
      to /= FAN_OUT;
    }
    return best;
  }
}
