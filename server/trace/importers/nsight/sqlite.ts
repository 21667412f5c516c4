/**
 * SQLite, with a file system that holds nothing but the capture's bytes and has no way to write. So no lock or
 * journal can appear beside a capture, and one that came compressed is read like any other.
 */

import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import type { CaptureFile } from '../input';

const FILE_SYSTEM = 'capture';
const LONGEST_PATH = 64;
export const POINTER_BYTES = 4;

/** SQLite is only ever called within `connect`, which does not wait, so one file at a time is enough. */
let lent: CaptureFile;
let loading: Promise<Sqlite3Static> | undefined;

export const loadSqlite = (): Promise<Sqlite3Static> =>
  (loading ??= import('@sqlite.org/sqlite-wasm').then(({ default: init }) => init()).then(withFileSystem));

/** Lends `use` a connection to the database in `file`. */
export function connect({ capi, wasm }: Sqlite3Static, file: CaptureFile, use: (db: number) => void): void {
  lent = file;
  const result = wasm.alloc(POINTER_BYTES);
  capi.sqlite3_open_v2(FILE_SYSTEM, result, capi.SQLITE_OPEN_READONLY, FILE_SYSTEM);
  const db = wasm.peekPtr(result);
  try {
    use(db);
  } finally {
    capi.sqlite3_close_v2(db);
    wasm.dealloc(result);
  }
}

function withFileSystem(sqlite: Sqlite3Static): Sqlite3Static {
  const { capi, wasm } = sqlite;
  const OK = capi.SQLITE_OK;
  const io = Object.assign(new capi.sqlite3_io_methods(), { $iVersion: 1 });
  // An open file is only the pointer to its methods.
  const vfs = Object.assign(new capi.sqlite3_vfs(), {
    $iVersion: 1,
    $szOsFile: POINTER_BYTES,
    $mxPathname: LONGEST_PATH,
  });
  sqlite.vfs.installVfs({
    io: {
      struct: io,
      methods: {
        xRead(_file, to, length, position: number | bigint) {
          const bytes = lent.read(Number(position), length);
          const heap = wasm.heap8u();
          heap.set(bytes, to);
          heap.fill(0, to + bytes.length, to + length);
          return bytes.length === length ? OK : capi.SQLITE_IOERR_SHORT_READ;
        },
        xFileSize(_file, to) {
          wasm.poke64(to, BigInt(lent.size));
          return OK;
        },
        // SQLite neither locks such a file nor looks for its journal.
        xDeviceCharacteristics: () => capi.SQLITE_IOCAP_IMMUTABLE,
        xFileControl: () => capi.SQLITE_NOTFOUND,
        xLock: () => OK,
        xUnlock: () => OK,
        xClose: () => OK,
      },
    },
    vfs: {
      struct: vfs,
      name: FILE_SYSTEM,
      methods: {
        xOpen(_vfs, _name, file, flags, flagsTo) {
          if (!(flags & capi.SQLITE_OPEN_MAIN_DB)) return capi.SQLITE_CANTOPEN;
          wasm.pokePtr(file, io.pointer);
          if (flagsTo) wasm.poke32(flagsTo, capi.SQLITE_OPEN_READONLY);
          return OK;
        },
        xFullPathname(_vfs, name, length, to) {
          wasm.cstrncpy(to, name, length);
          return OK;
        },
      },
    },
  });
  return sqlite;
}
