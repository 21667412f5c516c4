/** The indexes of `times` from the earliest to the latest. Equal times keep their order. */
export function inOrderOf(times: Float64Array): Uint32Array {
  const order = new Uint32Array(times.length).map((_, index) => index);
  const sorted = times.every((time, index) => index === 0 || times[index - 1]! <= time);
  return sorted ? order : order.sort((a, b) => times[a]! - times[b]! || a - b);
}
