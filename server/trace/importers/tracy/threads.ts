import { NONE, type Thread, type TrackHeading } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import { U64 } from './fields';
import type { Key, Payload } from './payload';
import type { Strings } from './strings';

/** Tracy's name for the thread that started the profiler, whatever the program called it. */
const MAIN_THREAD = 'Main thread';

/** Tracy gives a thread without a name its id as one. */
export const threadName = (id: Key, given?: string, systemName?: string): string =>
  given && given !== String(id) ? given : systemName || `Thread ${id}`;

export function cpuTrackHeading(
  { id, name }: Thread,
  thread: number,
  isFiber: boolean,
  groupHint: number,
): TrackHeading {
  const group = name === MAIN_THREAD ? Number.MIN_SAFE_INTEGER : groupHint;
  return { name, kind: 'cpu', detail: isFiber ? 'fiber' : id, thread, group };
}

/** Turns the file's thread ids, and its 16-bit stand-ins for them, into the trace's threads. */
export class Threads {
  private readonly givenNames: Map<Key, string>;
  private readonly systemNames: Map<Key, string>;
  private readonly localIds: Key[];
  private readonly systemIds: Key[];
  /** Every GPU zone asks for one of these. */
  private readonly localThreads: (number | undefined)[] = [];
  private readonly indexes = new Map<Key, number>();

  constructor(
    payload: Payload,
    private readonly builder: TraceBuilder,
    strings: Strings,
  ) {
    payload.place = 'its thread names';
    const readName = (): string => strings.text(strings.readHandle());
    this.givenNames = new Map(payload.list(() => [payload.key(), readName()]));
    this.systemNames = new Map(
      payload.list(() => {
        const id = payload.key();
        payload.skip(U64); // name of the process
        return [id, readName()];
      }),
    );
    this.localIds = payload.list(() => payload.key());
    this.systemIds = payload.list(() => payload.key());
  }

  name(id: Key): string {
    return threadName(id, this.givenNames.get(id), this.systemNames.get(id));
  }

  /** Index into the trace's threads. The id 0 is no thread. */
  byId(id: Key): number {
    if (id === 0) return NONE;
    let index = this.indexes.get(id);
    if (index === undefined) {
      index = this.builder.addThread({ id: String(id), name: this.name(id) });
      this.indexes.set(id, index);
    }
    return index;
  }

  byLocalIndex(index: number): number {
    return (this.localThreads[index] ??= this.byId(this.localIds[index] ?? 0));
  }

  bySystemIndex(index: number): number {
    return this.byId(this.systemIds[index] ?? 0);
  }
}
