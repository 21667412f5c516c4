/** Sorts the rows of a table. Captures are nearly in order, and that takes this sort nearly linear time. */

const LONGEST_INSERTION = 16;

/** In place, by each row's key. Rows with equal keys keep their order. */
export function sortByKey(rows: Uint32Array, keys: Float64Array): Uint32Array {
  sortRange(rows, keys, 0, rows.length, new Uint32Array(rows.length >>> 1));
  return rows;
}

function sortRange(
  rows: Uint32Array,
  keys: Float64Array,
  from: number,
  to: number,
  spare: Uint32Array,
): void {
  if (to - from <= LONGEST_INSERTION) {
    sortByInsertion(rows, keys, from, to);
    return;
  }
  const middle = to - ((to - from) >>> 1);
  sortRange(rows, keys, from, middle, spare);
  sortRange(rows, keys, middle, to, spare);

  // Merges only where the halves overlap.
  const lastOfLeft = keys[rows[middle - 1]!]!;
  let waiting = 0;
  for (; middle + waiting < to && lastOfLeft > keys[rows[middle + waiting]!]!; waiting++)
    spare[waiting] = rows[middle + waiting]!;
  for (let left = middle; waiting > 0;) {
    const place = left + waiting - 1;
    const isLeftLast = left > from && keys[rows[left - 1]!]! > keys[spare[waiting - 1]!]!;
    rows[place] = isLeftLast ? rows[--left]! : spare[--waiting]!;
  }
}

function sortByInsertion(rows: Uint32Array, keys: Float64Array, from: number, to: number): void {
  for (let next = from + 1; next < to; next++) {
    const row = rows[next]!;
    const key = keys[row]!;
    let place = next;
    for (; place > from && keys[rows[place - 1]!]! > key; place--) rows[place] = rows[place - 1]!;
    rows[place] = row;
  }
}

export function isAscending(times: Float64Array): boolean {
  for (let zone = 1; zone < times.length; zone++) if (!(times[zone]! >= times[zone - 1]!)) return false;
  return true;
}
