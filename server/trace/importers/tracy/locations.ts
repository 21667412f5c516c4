import type { ZoneSite } from '../../../protocol/capture';
import { NONE } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import { asCudaActivity } from './cuda-streams';
import { LOCATION, toRgb, U64 } from './fields';
import type { Key, Payload } from './payload';
import type { Strings } from './strings';

export type Location = Omit<ZoneSite, 'kind'>;

const UNKNOWN: Location = { name: '(unknown)', color: 0 };
const ID_COUNT = 2 ** 16;
/** Ids are signed, and are read unsigned here. The negative ones are locations made at run time. */
const FIRST_NEGATIVE_ID = ID_COUNT / 2;

/** The file's source locations. One becomes a site of the trace when a zone first uses it. */
export class Locations {
  private readonly staticByKey: Map<Key, Location>;
  private readonly staticKeys: Key[];
  private readonly dynamic: Location[];

  constructor(
    payload: Payload,
    private readonly builder: TraceBuilder,
    strings: Strings,
  ) {
    payload.place = 'its source locations';
    this.staticByKey = new Map(payload.list(() => [payload.key(), readLocation(payload, strings)]));
    this.staticKeys = payload.list(() => payload.key());
    this.dynamic = payload.list(() => readLocation(payload, strings));
    payload.skipList(LOCATION + U64); // counts of CPU zones
    payload.skipList(LOCATION + U64); // counts of GPU zones
  }

  byId(id: number): Location {
    if (id >= FIRST_NEGATIVE_ID) return this.dynamic[ID_COUNT - id - 1] ?? UNKNOWN;
    return this.staticByKey.get(this.staticKeys[id] ?? 0) ?? UNKNOWN;
  }

  /** A quick way from a location's id to its site. */
  sites(kind: ZoneSite['kind']): (id: number) => number {
    const known = new Int32Array(ID_COUNT).fill(NONE);
    return (id) => {
      const site = known[id]!;
      return site >= 0 ? site : (known[id] = this.builder.site({ ...this.byId(id), kind }));
    };
  }
}

function readLocation(payload: Payload, strings: Strings): Location {
  const readText = (): string => strings.text(strings.readRef());
  const [name, functionName, file] = [readText(), readText(), readText()];
  return locationOf(name, functionName, file, payload.u32(), toRgb(payload.u32()));
}

/** A zone without a name goes by its function's. */
export function locationOf(name = '', functionName = '', file = '', line = 0, color = 0): Location {
  return asCudaActivity({
    name: name || functionName || UNKNOWN.name,
    function: functionName || undefined,
    file: file || undefined,
    line: line || undefined,
    color,
  });
}
