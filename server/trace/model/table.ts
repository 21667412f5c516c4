import type { Budget } from './limits';
import { sortByKey } from './sort';

type ColumnType =
  | Float64ArrayConstructor
  | Int32ArrayConstructor
  | Uint32ArrayConstructor
  | Int16ArrayConstructor
  | Uint8ArrayConstructor;
type Column = InstanceType<ColumnType>;

/** The name and element type of each column. */
export type Schema = Record<string, ColumnType>;
export type Columns<S extends Schema> = { [Name in keyof S]: InstanceType<S[Name]> };
export type Table<S extends Schema> = Columns<S> & { length: number };

const FIRST_CAPACITY = 16;
/** What a typed array costs apart from its elements. */
const COLUMN_OVERHEAD_BYTES = 200;

/** A table that grows by rows. New cells are zero. */
export class TableBuilder<S extends Schema> {
  /** Replaced when the table grows, so read it after `addRow`. */
  columns: Columns<S>;
  length = 0;
  private capacity = 0;
  private expectedLength = 0;

  constructor(
    private readonly schema: S,
    private readonly budget: Budget,
  ) {
    budget.charge(Object.keys(schema).length * COLUMN_OVERHEAD_BYTES);
    this.columns = this.mapColumns((name) => new schema[name]!(0));
  }

  /** Saves copying. The room is charged with the first row, so a count from a file must have been found possible. */
  expect(length: number): void {
    this.expectedLength = length;
  }

  addRow(): number {
    if (this.length === this.capacity) this.grow();
    return this.length++;
  }

  /** For tables that are not hot; those write to `columns` themselves. */
  push(values: Record<keyof S, number>): number {
    const row = this.addRow();
    for (const name in values) this.columns[name][row] = values[name];
    return row;
  }

  /** Returns how many rows it removed. */
  drop(isDropped: (row: number) => boolean): number {
    const { length } = this;
    const columns = Object.values<Column>(this.columns);
    this.length = 0;
    for (let row = 0; row < length; row++) {
      if (isDropped(row)) continue;
      if (this.length < row) for (const column of columns) column[this.length] = column[row]!;
      this.length++;
    }
    for (const column of columns) column.fill(0, this.length, length);
    return length - this.length;
  }

  finish(): Table<S> {
    const columns = this.mapColumns((name) => this.columns[name]!.subarray(0, this.length));
    return { ...columns, length: this.length };
  }

  private grow(): void {
    this.budget.check('rows', this.length + 1);
    const wanted =
      this.expectedLength > this.capacity ? this.expectedLength : Math.max(FIRST_CAPACITY, 2 * this.capacity);
    const capacity = Math.min(wanted, this.budget.limits.rows);
    this.columns = this.mapColumns((name) => {
      const Type = this.schema[name]!;
      this.budget.charge((capacity - this.capacity) * Type.BYTES_PER_ELEMENT);
      const column = new Type(capacity);
      column.set(this.columns[name]!);
      return column;
    });
    this.capacity = capacity;
  }

  private mapColumns(make: (name: string) => Column): Columns<S> {
    return Object.fromEntries(Object.keys(this.schema).map((name) => [name, make(name)])) as Columns<S>;
  }
}

/** The rows in order of time. Equal times keep their order. */
export function inOrderOf(times: Float64Array): Uint32Array {
  const rows = new Uint32Array(times.length);
  for (let row = 0; row < rows.length; row++) rows[row] = row;
  return sortByKey(rows, times);
}
