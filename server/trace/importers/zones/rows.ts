import { inOrderOf, type Schema, type Table, type TableBuilder } from '../../model/table';

/** Each thread sends its events in batches of its own, so a table of several threads' comes out of order. */
export function sortRows<S extends Schema>(table: TableBuilder<S>, key: keyof S): Table<S> {
  const rows = table.finish();
  const order = inOrderOf(Float64Array.from(rows[key]));
  for (const name in table.columns) {
    const column = table.columns[name];
    const unsorted = column.slice(0, order.length);
    for (let row = 0; row < order.length; row++) column[row] = unsorted[order[row]!]!;
  }
  return rows;
}

/** Appends the rows of the other tables to the first. */
export function joined<S extends Schema>([first, ...others]: TableBuilder<S>[]): TableBuilder<S> {
  for (const { columns, length } of others) {
    for (let row = 0; row < length; row++) {
      const added = first!.addRow();
      for (const name in columns) first!.columns[name][added] = columns[name][row]!;
    }
  }
  return first!;
}
