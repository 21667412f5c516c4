/** The first index in `[from, to)` that passes `test`, else `to`. All that follow one that passes must pass. */
export function firstIndex(from: number, to: number, test: (index: number) => boolean): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (test(middle)) to = middle;
    else from = middle + 1;
  }
  return from;
}
