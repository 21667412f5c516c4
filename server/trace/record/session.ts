import { endContent, type Ending, type ZonesRecord } from './container';
import { EventReader, LARGEST_BLOCK, ProtocolError } from './event-reader';
import { Names } from './names';
import { encodeQueries } from './queries';
import { Tally } from './tally';
import type { Welcome } from './welcome';

export interface RecordSink {
  /** False if room has run out. A reserve is then left for the names that are still due. */
  append(kind: ZonesRecord['kind'], atMs: number, content: Uint8Array, mayUseReserve: boolean): boolean;
}

const SIZE_BYTES = 4;

/** The exchange with a client after its welcome: stores what it sends, and asks for the names in that. */
export class Session {
  readonly tally: Tally;
  readonly names = new Names();
  /** What was wrong with the stream, if it broke the protocol. */
  fault?: string;

  private readonly events: EventReader;
  private rest: Buffer = Buffer.alloc(0);
  /** From then on only answers are kept, so that all that is stored gets its names and nothing new needs any. */
  private isStopping = false;
  private hasCrashed = false;
  private hasExited = false;

  constructor(
    welcome: Welcome,
    private readonly sink: RecordSink,
    private readonly send: (queries: Uint8Array) => void,
  ) {
    this.events = new EventReader(welcome.protocol);
    this.tally = new Tally(welcome);
  }

  /** A client that exits waits to be told that nothing more will be asked. */
  get isDone(): boolean {
    return this.fault !== undefined || ((this.hasExited || this.isStopping) && this.names.areComplete);
  }

  get isEnding(): boolean {
    return this.hasExited || this.isStopping;
  }

  /** Takes the client's bytes in pieces of any size. */
  receive(bytes: Buffer): void {
    this.rest = this.rest.length > 0 ? Buffer.concat([this.rest, bytes]) : bytes;
    try {
      while (!this.isDone && this.rest.length >= SIZE_BYTES) {
        const size = this.rest.readUInt32LE(0);
        if (size > LARGEST_BLOCK) throw new ProtocolError('a block is longer than any that Tracy sends');
        if (this.rest.length < SIZE_BYTES + size) break;
        this.take(this.rest.subarray(SIZE_BYTES, SIZE_BYTES + size));
        this.rest = this.rest.subarray(SIZE_BYTES + size);
      }
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      this.fault = error.message;
    }
  }

  stop(): void {
    this.isStopping = true;
  }

  /** Stores why the recording ended, and lets the client go. */
  end(): Ending {
    this.append('end', endContent(this.ending));
    this.send(encodeQueries([{ kind: 'terminate', address: 0 }]));
    return this.ending;
  }

  private get ending(): Ending {
    if (this.fault !== undefined) return 'garbled';
    if (this.hasCrashed) return 'crashed';
    return this.hasExited ? 'exited' : this.isStopping ? 'stopped' : 'dropped';
  }

  private take(block: Buffer): void {
    const { events, names, tally } = this;
    events.load(block);
    const isStored = !this.isStopping && this.append('block', block, false);
    const answers: Buffer[] = [];
    while (events.next()) {
      if (names.noteAnswer(events)) {
        if (!isStored) answers.push(events.bytes());
      } else if (isStored) {
        names.noteAddresses(events);
        tally.note(events);
        if (events.kind === 'Terminate') this.hasExited = true;
        else if (events.kind === 'Crash') this.hasCrashed = true;
      }
    }
    // A block can refer back to those that were left out, so their answers are stored as plain bytes.
    if (answers.length > 0) this.append('block', literalBlock(Buffer.concat(answers)));
    const queries = encodeQueries(names.takeQueries());
    if (queries.length === 0) return;
    this.append('queries', queries);
    this.send(queries);
  }

  private append(kind: ZonesRecord['kind'], content: Uint8Array, mayUseReserve = true): boolean {
    const hasRoom = this.sink.append(kind, this.tally.elapsedMs, content, mayUseReserve);
    if (!hasRoom) this.stop();
    return hasRoom;
  }
}

/** An LZ4 block with no matches. Its length is a nibble, continued in bytes of 255 and a remainder. */
export function literalBlock(bytes: Uint8Array): Buffer {
  if (bytes.length < 15) return Buffer.concat([Buffer.of(bytes.length << 4), bytes]);
  const more = bytes.length - 15;
  return Buffer.concat([
    Buffer.of(0xf0),
    Buffer.alloc(Math.floor(more / 255), 255),
    Buffer.of(more % 255),
    bytes,
  ]);
}
