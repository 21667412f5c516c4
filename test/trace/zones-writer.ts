/** Writes the recording that a client of Tracy 0.13 would give, with one tick to the nanosecond. */

import { encodeRecord, endContent, FILE_HEADER, welcomeContent } from '../../server/trace/record/container';
import { eventTypes } from '../../server/trace/record/event-table';
import { encodeQueries } from '../../server/trace/record/queries';
import { lz4Literals } from './tracy-files';

const PROTOCOL = 76;
const TYPES = new Map(eventTypes(PROTOCOL).map(({ kind }, type) => [kind, type]));
const BLOCK_BYTES = 200_000;
const FILE_AT = 1;

const sized = (bytes) => (value) => Buffer.from(BigInt64Array.of(BigInt(value)).buffer, 0, bytes);
export const [u8, u16, u32, u64] = [1, 2, 4, 8].map(sized);
export const f32 = (value) => Buffer.from(Float32Array.of(value).buffer);
const text = (value) => [u16(Buffer.byteLength(value)), Buffer.from(value)];
export const blockOf = (events) => encodeRecord('block', 0, Buffer.concat(lz4Literals(events)));

export class ZonesWriter {
  private readonly events = [];
  private readonly locations = new Map();
  private readonly last = { thread: 0n, serial: 0n, scheduler: 0n, gpu: 0n };
  private readonly threads = new Set();
  private thread;
  private readonly origin;
  private readonly connectedNs;

  /** `origin` is the CPU's clock at time 0. With `connectedNs`, the client is in on-demand mode. */
  constructor({ origin = 0n, connectedNs = undefined } = {}) {
    this.origin = origin;
    this.connectedNs = connectedNs;
  }

  event(kind, ...fields) {
    this.events.push(Buffer.concat([u8(TYPES.get(kind)), ...fields.flat()]));
    return this;
  }

  time = (ns) => u64(this.origin + BigInt(ns));

  /** The field for the next time of a chain. */
  step(chain, value) {
    const ticks = BigInt(value) + (chain === 'gpu' ? 0n : this.origin);
    const difference = ticks - this.last[chain];
    this.last[chain] = ticks;
    return u64(difference);
  }

  on(thread) {
    this.threads.add(thread);
    if (thread === this.thread) return this;
    this.thread = thread;
    this.last.thread = 0n;
    return this.event('ThreadContext', u32(thread));
  }

  /** Its line is its number among the locations. */
  location(name) {
    if (!this.locations.has(name)) this.locations.set(name, this.locations.size + 1);
    return u64(0x1000 * this.locations.get(name));
  }

  string = (value) => this.event('SingleStringData', text(value));
  answer = (kind, address, value) => this.event(kind, u64(address), text(value));
  begin = (name, ns) => this.event('ZoneBegin', this.step('thread', ns), this.location(name));
  end = (ns) => this.event('ZoneEnd', this.step('thread', ns));
  frame = (ns) => this.event('FrameMarkMsg', this.time(ns), u64(0));
  timestamp = (query, ticks) => this.event('GpuTime', this.step('gpu', ticks), u16(query), u8(0));

  context({ ns = 0, ticks = 0, period = 1 } = {}) {
    this.event('GpuNewContext', this.time(ns), u64(ticks), u32(0), f32(period), u8(0), u8(0), u8(2));
    return this.string('queue').event('GpuContextName', u8(0));
  }

  /**
   * A begin, or without a name an end. `api` is 'vulkan', whose events name their thread, 'c', whose ends do not,
   * or 'opengl', whose events come in their thread's batch.
   */
  half({ name = undefined, ns, query, thread = 1, api = 'vulkan' }) {
    const isSerial = api !== 'opengl';
    if (isSerial) this.threads.add(thread);
    else this.on(thread);
    const named = api === 'vulkan' || (api === 'c' && name) ? thread : 0;
    const fields = [this.step(isSerial ? 'serial' : 'thread', ns), u32(named), u16(query), u8(0)];
    const kind = `GpuZone${name ? 'Begin' : 'End'}${isSerial ? 'Serial' : ''}`;
    return this.event(kind, fields, name ? this.location(name) : []);
  }

  /** A recorder that is `killed` has had no answers, and has written no end. */
  finish({ killed = false } = {}) {
    const queries = [...this.locations.values()].map((id) => ({
      kind: 'sourceLocation',
      address: 0x1000 * id,
    }));
    if (!killed) this.answerAll();
    const blocks = [[]];
    let bytes = 0;
    for (const event of this.events) {
      if ((bytes += event.length) > BLOCK_BYTES) bytes = blocks.push([]) && event.length;
      blocks.at(-1).push(event);
    }
    return Buffer.concat([
      FILE_HEADER,
      encodeRecord('welcome', 0, welcomeContent(PROTOCOL, this.welcome())),
      encodeRecord('queries', 0, encodeQueries(queries)),
      ...blocks.map((events) => blockOf(Buffer.concat(events))),
      ...(killed ? [] : [encodeRecord('end', 0, endContent('exited'))]),
    ]);
  }

  private answerAll() {
    this.answer('StringData', FILE_AT, 'render.cpp');
    for (const [name, id] of this.locations) {
      this.event('SourceLocation', u64(0x1000 * id + 1), u64(0), u64(FILE_AT), u32(id), Buffer.alloc(3));
      this.answer('StringData', 0x1000 * id + 1, name);
    }
    for (const thread of this.threads) this.answer('ThreadName', thread, `thread ${thread}`);
  }

  private welcome() {
    const isOnDemand = this.connectedNs !== undefined;
    const rest = Buffer.alloc(1146);
    rest[40] = Number(isOnDemand);
    const onDemand = isOnDemand ? [u64(100), this.time(this.connectedNs)] : [];
    return Buffer.concat([
      Buffer.from(Float64Array.of(1).buffer),
      this.time(0),
      this.time(0),
      rest,
      ...onDemand,
    ]);
  }
}
