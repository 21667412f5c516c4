/** The first index in `[from, to)` that passes `test`, else `to`. All that follow one that passes must pass. */
export function firstIndex(from: number, to: number, test: (index: number) => boolean): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (test(middle)) to = middle;
    else from = middle + 1;
  }
  return from;
}

/** Like `firstIndex`, but in doubling strides, for an answer that is expected near `from`. */
export function firstIndexNear(from: number, to: number, test: (index: number) => boolean): number {
  let stride = 1;
  while (from + stride < to && !test(from + stride - 1)) {
    from += stride;
    stride *= 2;
  }
  return firstIndex(from, Math.min(from + stride, to), test);
}
