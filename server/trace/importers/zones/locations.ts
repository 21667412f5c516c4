import type { ZoneKind } from '../../../protocol/capture';
import type { TraceBuilder } from '../../model/trace-builder';
import { type Address, type EventReader, ProtocolError } from '../../record/event-reader';
import type { Query } from '../../record/queries';
import { type Location, locationOf } from '../tracy/locations';
import { colorAt, type Handlers, type Part } from './handlers';
import type { Names } from './names';

/** A static location, whose texts are addresses in the program. */
interface Answer {
  name: Address;
  function: Address;
  file: Address;
  line: number;
  color: number;
}

const RGB_BITS = 0xffffff;
/** A location made at run time has its colour and line, and then its function, file and name. */
const TEXTS_AT = 8;

/** Numbers source locations as events mention them. What they say is known only at the end. */
export class Locations implements Part {
  readonly handlers: Handlers;
  /** By id: a static location's address, or else the location. */
  private readonly all: (Address | Location)[] = [];
  private readonly ids = new Map<Address | string, number>();
  private readonly asked: Address[] = [];
  private answered = 0;
  private readonly answers = new Map<Address, Answer>();
  private pending?: number;
  private readonly sites: Partial<Record<ZoneKind, Int32Array>> = {};

  constructor(
    events: EventReader,
    private readonly builder: TraceBuilder,
    private readonly names: Names,
  ) {
    this.handlers = {
      SourceLocationPayload: () => (this.pending = this.ofPayload(events.payload())),
      SourceLocation: () => {
        const address = this.asked[this.answered++];
        if (address === undefined) throw new ProtocolError('a source location comes unasked');
        this.answers.set(address, {
          name: events.address(0),
          function: events.address(8),
          file: events.address(16),
          line: events.u32(24),
          color: colorAt(events, 28),
        });
      },
    };
  }

  noteQueries(queries: Query[]): void {
    for (const { kind, address } of queries) {
      if (kind !== 'sourceLocation') continue;
      this.builder.budget.chargeObject();
      this.asked.push(address);
    }
  }

  ofAddress(address: Address): number {
    return this.ids.get(address) ?? this.add(address, address);
  }

  /** The location that came ahead of the current event. */
  take(): number {
    const id = this.pending;
    if (id === undefined) throw new ProtocolError('a zone has no source location');
    this.pending = undefined;
    return id;
  }

  /** Once all events are read. */
  byId(id: number): Location {
    const location = this.all[id]!;
    return typeof location === 'object' ? location : (this.all[id] = this.resolve(location));
  }

  /** Turns ids of locations into sites, in place. What is no id stays. */
  toSites(ids: Uint32Array | Int32Array, kind: ZoneKind): void {
    const sites = (this.sites[kind] ??= new Int32Array(this.all.length).fill(-1));
    for (let row = 0; row < ids.length; row++) {
      const id = ids[row]!;
      if (id < 0) continue;
      if (sites[id]! < 0) sites[id] = this.builder.site({ ...this.byId(id), kind });
      ids[row] = sites[id]!;
    }
  }

  private resolve(address: Address): Location {
    const answer = this.answers.get(address);
    if (!answer) return { name: this.names.standIn(address), color: 0 };
    const { names } = this;
    const [functionName, file] = [answer.function, answer.file].map((at) => names.find('StringData', at));
    const nameAt = answer.name || answer.function;
    const name = nameAt === 0 ? undefined : names.get('StringData', nameAt);
    return locationOf(name, functionName, file, answer.line, answer.color);
  }

  private ofPayload(payload: Buffer): number {
    const key = payload.toString('latin1');
    const known = this.ids.get(key);
    if (known !== undefined) return known;
    if (payload.length < TEXTS_AT) throw new ProtocolError('a source location is too short');
    const [functionName, file, name] = payload.toString('utf8', TEXTS_AT).split('\0', 3);
    this.builder.budget.chargeObject(key, key);
    const color = payload.readUInt32LE(0) & RGB_BITS;
    return this.add(key, locationOf(name, functionName, file, payload.readUInt32LE(4), color));
  }

  private add(key: Address | string, location: Address | Location): number {
    this.builder.budget.chargeObject();
    this.ids.set(key, this.all.length);
    return this.all.push(location) - 1;
  }
}
