/**
 * The least value that `percent` of the values do not exceed, so always one that was measured.
 * It reorders `values`, in linear time, and needs at least one.
 */
export function percentile(values: Float64Array, percent: number): number {
  const rank = Math.max(0, Math.ceil((percent * values.length) / 100) - 1);
  let low = 0;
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

export const median = (values: Float64Array): number => percentile(values, 50);
