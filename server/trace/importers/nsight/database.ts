/** Reads stored columns of stored tables, in the order of the file. Nothing that the file defines is ever run. */

import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import { CaptureError } from '../../model/capture-error';
import { grouped } from '../../model/grouped';
import { type Budget, isPossibleTime } from '../../model/limits';
import { NONE } from '../../model/trace';
import type { CaptureFile, Progress } from '../input';
import { connect, loadSqlite, POINTER_BYTES } from './sqlite';

/**
 * These limit the work for each byte of the file. A valid file stays far below them, and one whose pages form a cycle
 * does not.
 */
const MOST_STEPS_PER_BYTE = 32;
const MOST_READS_PER_BYTE = 8;
const STEPS_PER_CALLBACK = 4096;
const PLAIN_NAME = /^\w+$/;
/** A global id has 24 bits for the thread, 24 for the process, and the rest for the machine. */
export const ID_BITS = 24;

/** The C functions themselves. Their wrappers cost several times what they do. */
interface Exports {
  sqlite3_step(statement: number): number;
  sqlite3_column_double(statement: number, column: number): number;
  sqlite3_column_text(statement: number, column: number): number;
  sqlite3_column_bytes(statement: number, column: number): number;
}

/** Gives a column's value in the current row. */
export type Cell<Value = number> = () => Value;

export async function withDatabase(
  file: CaptureFile,
  budget: Budget,
  progress: Progress,
  use: (database: Database) => void,
): Promise<void> {
  refuseIfCutShort(file);
  const sqlite = await loadSqlite();
  const { capi } = sqlite;
  let [readBytes, steps] = [0, 0];
  const read: CaptureFile['read'] = (position, length) => {
    progress(Math.min(1, (readBytes += length) / file.size));
    return file.read(position, readBytes > MOST_READS_PER_BYTE * file.size ? 0 : length);
  };
  const isEndless = (): number => Number((steps += STEPS_PER_CALLBACK) > MOST_STEPS_PER_BYTE * file.size);
  connect(sqlite, { size: file.size, read }, (db) => {
    capi.sqlite3_db_config(db, capi.SQLITE_DBCONFIG_ENABLE_VIEW, 0, 0);
    capi.sqlite3_db_config(db, capi.SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, 0);
    capi.sqlite3_drop_modules(db, 0);
    capi.sqlite3_limit(db, capi.SQLITE_LIMIT_LENGTH, budget.limits.textBytes);
    capi.sqlite3_progress_handler(db, STEPS_PER_CALLBACK, isEndless, 0);
    use(new Database(sqlite, db, budget));
  });
}

/** The pages of all tables are mingled, so no part of such a file is whole. */
function refuseIfCutShort(file: CaptureFile): void {
  const header = Buffer.concat([file.read(0, 100)], 100);
  const pageBytes = header.readUInt16BE(16) === 1 ? 65_536 : header.readUInt16BE(16);
  const isCountValid = header.readUInt32BE(24) === header.readUInt32BE(92);
  if (file.size < Math.max(header.length, isCountValid ? pageBytes * header.readUInt32BE(28) : 0))
    throw new CaptureError(
      `this SQLite database is cut short at byte ${grouped(file.size)}. Export or copy it again`,
    );
}

export class Database {
  /** Its tables by their names in capitals, since SQL ignores case. */
  readonly tables = new Set<string>();
  /** Taken from all times. It is zero unless they count from 1970, which a double cannot hold. */
  timeBase = 0n;
  private readonly exports: Exports;
  private statement = 0;
  private heap = Buffer.alloc(0);

  constructor(
    private readonly sqlite: Sqlite3Static,
    private readonly db: number,
    private readonly budget: Budget,
  ) {
    this.exports = sqlite.wasm.exports as Exports;
    this.run(
      `SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0`,
      'its list of tables',
      () => {
        if (PLAIN_NAME.test(this.text(0))) this.tables.add(this.text(0).toUpperCase());
      },
    );
  }

  /** A table that is absent has no rows. */
  scan(table: string): Scan {
    const columns = new Set<string>();
    const [name, isComputed] = [1, 6];
    if (this.tables.has(table.toUpperCase()))
      this.run(`PRAGMA table_xinfo("${table}")`, `table ${table}`, () => {
        if (!this.number(isComputed)) columns.add(this.text(name).toLowerCase());
      });
    return new Scan(this, table, columns);
  }

  /** `count(*)` would be quicker, but cannot be stopped. */
  count(table: string): number {
    let count = 0;
    this.run(`SELECT count(1) FROM "${table}" NOT INDEXED`, `table ${table}`, () => (count = this.number(0)));
    return count;
  }

  /** @param place For a refusal. */
  run(sql: string, place: string, visit: () => void): void {
    const { capi, wasm } = this.sqlite;
    const result = wasm.alloc(POINTER_BYTES);
    let status: number = capi.sqlite3_prepare_v2(this.db, sql, -1, result, 0);
    const statement = (this.statement = wasm.peekPtr(result));
    try {
      if (status === capi.SQLITE_OK)
        while ((status = this.exports.sqlite3_step(statement)) === capi.SQLITE_ROW) visit();
      if (status === capi.SQLITE_DONE) return;
      if (status === capi.SQLITE_TOOBIG) this.budget.check('textBytes', Infinity);
      const cause = status === capi.SQLITE_INTERRUPT ? 'it has no end' : capi.sqlite3_errmsg(this.db);
      throw new CaptureError(`this SQLite database is damaged in ${place}: ${cause.slice(0, 200)}`);
    } finally {
      capi.sqlite3_finalize(statement);
      wasm.dealloc(result);
    }
  }

  number(column: number): number {
    return this.exports.sqlite3_column_double(this.statement, column);
  }

  text(column: number): string {
    const start = this.exports.sqlite3_column_text(this.statement, column) >>> 0;
    if (start === 0) return '';
    const end = start + this.exports.sqlite3_column_bytes(this.statement, column);
    // A view is emptied when the memory grows.
    if (this.heap.length === 0) this.heap = Buffer.from(this.sqlite.wasm.heap8u().buffer as ArrayBuffer);
    return this.heap.toString('utf8', start, end);
  }
}

/** One pass over a table. Columns come and go between versions, so each is asked for by all the names it has had. */
export class Scan {
  private readonly selected: string[] = [];

  constructor(
    private readonly database: Database,
    private readonly table: string,
    private readonly columns: Set<string>,
  ) {}

  has(...names: string[]): boolean {
    return names.every((name) => this.columns.has(name.toLowerCase()));
  }

  /** A whole number, or `NONE` where it is absent. */
  number(...names: string[]): Cell {
    if (!names.some((name) => this.has(name))) return () => NONE;
    return this.numeric(`ifnull(CAST(${this.firstOf(names)} AS INTEGER), ${NONE})`);
  }

  /** Nanoseconds, or NaN where it is absent. */
  time(name: string): Cell {
    const cell = this.numeric(`ifnull(${this.firstOf([name])} - ${this.database.timeBase}, 1e99)`);
    return () => {
      const time = cell();
      return isPossibleTime(time) ? time : NaN;
    };
  }

  /** The machine and process of a global id, which as a whole is more than a double holds. */
  process(name: string): Cell {
    return this.numeric(`(${this.firstOf([name])} >> ${ID_BITS}) & ${2 ** (64 - ID_BITS) - 1}`);
  }

  thread(name: string): Cell {
    return this.numeric(`${this.firstOf([name])} & ${2 ** ID_BITS - 1}`);
  }

  /** Empty where it is absent. */
  text(...names: string[]): Cell<string> {
    const column = this.selected.push(this.firstOf(names)) - 1;
    return () => this.database.text(column);
  }

  forEach(visit: () => void, mostRows = NONE): void {
    if (this.columns.size === 0 || this.selected.length === 0) return;
    const sql = `SELECT ${this.selected.join()} FROM "${this.table}" NOT INDEXED LIMIT ${mostRows}`;
    this.database.run(sql, `table ${this.table}`, visit);
  }

  private numeric(expression: string): Cell {
    const column = this.selected.push(expression) - 1;
    return () => this.database.number(column);
  }

  private firstOf(names: string[]): string {
    const present = names.filter((name) => this.has(name)).map((name) => `"${name}"`);
    return present.length > 1 ? `coalesce(${present.join()})` : (present[0] ?? 'NULL');
  }
}
