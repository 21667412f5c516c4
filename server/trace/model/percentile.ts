/**
 * For each of `percents`, in rising order, the least value that this share of the values do not exceed:
 * always one that was measured. It reorders `values`, in linear time, and needs at least one.
 */
export function percentiles<const Percents extends number[]>(
  values: Float64Array,
  percents: Percents,
): { [Index in keyof Percents]: number } {
  const ranks = percents.map((percent) => rankOf(percent, values.length));
  return valuesAtRanks(values, ranks) as { [Index in keyof Percents]: number };
}

/** Where a percentile would stand among `count` sorted values. */
export const rankOf = (percent: number, count: number): number =>
  Math.max(0, Math.ceil((percent * count) / 100) - 1);

/** For ranks in rising order. It reorders `values`. */
export function valuesAtRanks(values: Float64Array, ranks: number[]): number[] {
  // All before the previous rank is known to be no greater.
  return ranks.map((rank, at) => (rank === 0 ? least(values) : select(values, ranks[at - 1] ?? 0, rank)));
}

export const median = (values: Float64Array): number => select(values, 0, rankOf(50, values.length));

function least(values: Float64Array): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index]! < values[best]!) best = index;
  return values[best]!;
}

/** Quickselect among the values from `low` on. */
function select(values: Float64Array, low: number, rank: number): number {
  let high = values.length - 1;
  while (low < high) {
    // A random pivot leaves no order of input that is slow.
    const pivot = values[low + Math.floor(Math.random() * (high - low + 1))]!;
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left]! < pivot) left++;
      while (values[right]! > pivot) right--;
      if (left > right) break;
      const displaced = values[left]!;
      values[left++] = values[right]!;
      values[right--] = displaced;
    }
    if (rank <= right) high = right;
    else if (rank >= left) low = left;
    else break;
  }
  return values[rank]!;
}
