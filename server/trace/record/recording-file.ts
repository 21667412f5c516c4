import { randomBytes, randomUUID } from 'node:crypto';
import {
  closeSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { encodeRecord, FILE_HEADER, type ZonesRecord } from './container';
import { reasonOf } from './reason';
import type { RecordSink } from './session';

/** Room for a few thousand names. */
const RESERVE_BYTES = 128 * 1024;

/** Finds out before a program is started. The file itself is made only once there is something to put in it. */
export function checkOutput(path: string, overwrite: boolean): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw new Error('it is not a plain file');
    closeSync(openSync(path, existing && overwrite ? 'r+' : 'wx'));
    if (!existing) rmSync(path);
  } catch (error) {
    throw new Error(`Cannot write the recording: ${reasonOf(error)}.`, { cause: error });
  }
}

/** Hands each record to the system at once, so that it outlives this process. */
export class RecordingFile implements RecordSink {
  bytes = 0;
  /** Why a record could not be written. */
  failure?: string;

  private readonly descriptor: number;
  private reserve?: number;
  private isFull = false;

  constructor(path: string, overwrite: boolean, welcome: Uint8Array) {
    try {
      this.descriptor = openSync(path, overwrite ? 'w' : 'wx');
    } catch (error) {
      throw new Error(`Cannot write the recording: ${reasonOf(error)}.`, { cause: error });
    }
    if (!this.write(Buffer.concat([FILE_HEADER, encodeRecord('welcome', 0, welcome)]))) {
      this.close();
      rmSync(path);
      throw new Error(`Cannot write the recording: ${this.failure!}.`);
    }
    this.holdReserve(dirname(path));
  }

  append(kind: ZonesRecord['kind'], atMs: number, content: Uint8Array, mayUseReserve = false): boolean {
    // With no end record, the file says that it was cut off.
    if (this.isFull || (kind === 'end' && this.failure !== undefined)) return false;
    const record = encodeRecord(kind, atMs, content);
    if (this.write(record)) return true;
    this.releaseReserve();
    // Answers are matched to queries by their order, so nothing may follow one that is missing.
    if (mayUseReserve) this.isFull = !this.write(record);
    return false;
  }

  close(): void {
    this.releaseReserve();
    this.attempt(() => fsyncSync(this.descriptor));
    this.attempt(() => closeSync(this.descriptor));
  }

  /** Writes all of a record or none of it. */
  private write(record: Buffer): boolean {
    const isWritten = this.attempt(() => {
      for (let done = 0; done < record.length;)
        done += writeSync(this.descriptor, record, done, record.length - done, this.bytes + done);
    });
    if (isWritten) this.bytes += record.length;
    else this.attempt(() => ftruncateSync(this.descriptor, this.bytes));
    return isWritten;
  }

  private attempt(act: () => void): boolean {
    try {
      act();
      return true;
    } catch (error) {
      this.failure ??= reasonOf(error);
      return false;
    }
  }

  /** A file with no name, which the system frees however this process ends. */
  private holdReserve(folder: string): void {
    const path = join(folder, `.gpu-zones-${randomUUID()}.tmp`);
    try {
      this.reserve = openSync(path, 'wx');
      rmSync(path);
      // Zeros would take no room on a disk that compresses.
      writeFileSync(this.reserve, randomBytes(RESERVE_BYTES));
    } catch {
      this.releaseReserve();
    }
  }

  private releaseReserve(): void {
    if (this.reserve !== undefined) closeSync(this.reserve);
    this.reserve = undefined;
  }
}
