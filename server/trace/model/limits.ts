import { totalmem } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import { CaptureError } from './capture-error';

const MIB = 2 ** 20;

export interface Limits {
  /** The size of the file's content once it is decompressed. */
  expandedBytes: number;
  /** How many times its own size a file may expand to, once it is past `ALWAYS_ALLOWED_BYTES`. */
  expansion: number;
  zones: number;
  /** The length of one table, such as a thread's begins and ends. Electron allocates no array of 2 GiB. */
  rows: number;
  /** How deep zones may nest. */
  depth: number;
  /** The length of a zone's name, function or path, in characters. */
  nameLength: number;
  /** The size of any other single text, such as a message or an embedded source file. */
  textBytes: number;
  /** The memory of the trace itself. The indexes that queries build on it need about half as much again. */
  memoryBytes: number;
  /** The size of Node's heap, which holds names, texts and whatever else is an object. Filling it would abort the process. */
  heapBytes: number;
}

/** Desktop VS Code runs us in Electron, whose allocator has one pool for all typed arrays of a process. */
export function usableMemory(
  { versions, platform }: Pick<NodeJS.Process, 'versions' | 'platform'>,
  machineBytes: number,
): number {
  const poolBytes = (platform === 'win32' ? 8192 : 16_384) * MIB;
  return Math.min(machineBytes, versions.electron ? poolBytes : Infinity);
}

/** docs/limits.md states these. */
export const DEFAULT_LIMITS: Limits = {
  expandedBytes: 16_384 * MIB,
  expansion: 200,
  zones: 250_000_000,
  rows: 260_000_000,
  depth: 1_000_000,
  nameLength: 65_536,
  textBytes: 64 * MIB,
  // Outside a container the constraint is zero or undefined, depending on the version of Node.
  memoryBytes: usableMemory(process, Math.min(totalmem(), process.constrainedMemory() || Infinity)) / 2,
  heapBytes: 0.75 * getHeapStatistics().heap_size_limit,
};

/** No profiler counts beyond 64 bits, and sums of greater times could overflow even a double. */
export const isPossibleTime = (ns: number): boolean => Math.abs(ns) < 2 ** 64;

/** Made-up captures are regular enough to compress without bound, and must still open. */
const ALWAYS_ALLOWED_BYTES = 1024 * MIB;
/** The heap is looked at whenever objects of about this size have been added. */
const HEAP_STEP_BYTES = MIB;
/** A rough size for a small object, with its entry in a list or map. */
const OBJECT_BYTES = 100;

const number = (value: number): string => value.toLocaleString('en-US', { maximumFractionDigits: 1 });

const REFUSALS: Record<keyof Limits, (limit: number) => string> = {
  expandedBytes: (limit) => `it expands to more than the limit of ${number(limit / MIB)} MiB`,
  expansion: (limit) =>
    `it expands to more than the limit of ${number(limit)} times its size, and to over ${number(ALWAYS_ALLOWED_BYTES / MIB)} MiB`,
  zones: (limit) => `it has more zones than the limit of ${number(limit)}`,
  rows: (limit) => `one of its tracks or lists has more entries than the limit of ${number(limit)}`,
  depth: (limit) => `its zones nest deeper than the limit of ${number(limit)}`,
  nameLength: (limit) => `a name in it is longer than the limit of ${number(limit)} characters`,
  textBytes: (limit) => `a text in it is longer than the limit of ${number(limit / MIB)} MiB`,
  memoryBytes: (limit) => `it needs more memory than the limit of ${number(limit / MIB)} MiB`,
  heapBytes: (limit) => `its names and texts need more memory than the limit of ${number(limit / MIB)} MiB`,
};

export class LimitError extends CaptureError {}

/** Names the limit that a `Map`, a `Set` or the allocator has of its own. Any other error is returned as it is. */
export function asLimit(error: unknown): unknown {
  if (error instanceof RangeError && error.message.startsWith('Array buffer allocation failed'))
    return new LimitError('it needs more memory than this process can get');
  if (!(error instanceof RangeError && /^(Map|Set) maximum size/.test(error.message))) return error;
  return new LimitError(`it has more different names, texts or ids than the limit of ${number(2 ** 24)}`);
}

/**
 * Holds one capture to its limits of memory and size. Typed arrays do not count against Node's heap limit, so their
 * bytes are counted here.
 */
export class Budget {
  bytes = 0;
  private unseenHeapBytes = 0;

  /** @param fileBytes The size of the file as it is stored. */
  constructor(
    readonly limits: Limits = DEFAULT_LIMITS,
    private readonly fileBytes = Infinity,
  ) {}

  check(limit: keyof Limits, amount: number): void {
    if (amount > this.limits[limit]) throw new LimitError(REFUSALS[limit](this.limits[limit]));
    if (limit === 'expandedBytes' && amount > ALWAYS_ALLOWED_BYTES)
      this.check('expansion', amount / this.fileBytes);
  }

  /** Whether a part of a file expands so much that the whole had better be measured before it is parsed. */
  isSuspect(storedBytes: number, expandedBytes: number): boolean {
    return expandedBytes > this.limits.expansion * storedBytes;
  }

  /** Call before allocating. */
  charge(bytes: number): void {
    this.bytes += bytes;
    this.check('memoryBytes', this.bytes);
  }

  chargeObject(...texts: string[]): void {
    const bytes = texts.reduce((sum, text) => sum + 2 * text.length, OBJECT_BYTES);
    this.charge(bytes);
    if ((this.unseenHeapBytes += bytes) < HEAP_STEP_BYTES) return;
    this.unseenHeapBytes = 0;
    this.check('heapBytes', getHeapStatistics().used_heap_size);
  }
}
