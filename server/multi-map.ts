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
