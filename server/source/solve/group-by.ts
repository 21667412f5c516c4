/** Returns a look-up of the items by each of their keys, in their order. */
export function groupBy<Item, Key>(items: Item[], keysOf: (item: Item) => Key[]): (key: Key) => Item[] {
  const groups = new Map<Key, Item[]>();
  for (const item of items)
    for (const key of keysOf(item)) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return (key) => groups.get(key) ?? [];
}
