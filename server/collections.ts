export class MultiMap<Key, Value> {
  private readonly lists = new Map<Key, Value[]>();

  get(key: Key): Value[] {
    return this.lists.get(key) ?? [];
  }

  add(key: Key, value: Value): void {
    const list = this.lists.get(key);
    if (list) list.push(value);
    else this.lists.set(key, [value]);
  }

  remove(key: Key, value: Value): void {
    const rest = this.get(key).filter((other) => other !== value);
    if (rest.length > 0) this.lists.set(key, rest);
    else this.lists.delete(key);
  }
}

/** Returns a look-up of the items by each of their keys, in their order. */
export function groupBy<Item, Key>(items: Item[], keysOf: (item: Item) => Key[]): (key: Key) => Item[] {
  const groups = new MultiMap<Key, Item>();
  for (const item of items) for (const key of keysOf(item)) groups.add(key, item);
  return (key) => groups.get(key);
}

/** What `known` has for the key, which is made when it is first asked for. */
export function memoised<Key, Value>(
  known: Pick<Map<Key, Value>, 'has' | 'get'> & { set(key: Key, value: Value): unknown },
  key: Key,
  make: () => Value,
): Value {
  let value = known.get(key);
  if (value === undefined && !known.has(key)) known.set(key, (value = make()));
  return value!;
}

/** `start` and all that `next` leads to from it, each once and the nearest first. */
export function reachable<Item>(start: Item[], next: (item: Item) => Item[]): Set<Item> {
  const reached = new Set(start);
  for (const item of reached) for (const other of next(item)) reached.add(other);
  return reached;
}
