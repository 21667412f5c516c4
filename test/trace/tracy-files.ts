/** Makes the Tracy files that no capture tool would write. */

import { readFileSync } from 'node:fs';
import { Container } from '../../server/trace/importers/tracy/container';
import { Budget } from '../../server/trace/model/limits';
import { fixture, inMemory } from './traces';

const BLOCK_BYTES = 65_536;
export const VERSION_AT = 5;

const zeros = (length) => Buffer.alloc(length);
const u64 = (value) => Buffer.from(BigInt64Array.of(BigInt(value)).buffer);
const unsigned = (bytes) => (value) => u64(value).subarray(0, bytes);
const [u8, u16, u24, u32] = [1, 2, 3, 4].map(unsigned);
const text = (value) => [u64(Buffer.byteLength(value)), Buffer.from(value)];
const list = (...entries) => [u64(entries.length), entries];
const emptyLists = (count) => zeros(8 * count);
const join = (...parts) => Buffer.concat(parts.flat(Infinity));

/** A fixture's content, decompressed. */
export const payloadOf = (name) => unpack(readFileSync(fixture(name)));

export async function unpack(file) {
  const container = await Container.open(inMemory(file), new Budget(), () => {});
  const blocks = [];
  for (let block; (block = container.next());) blocks.push(Buffer.from(block));
  container.close();
  return Buffer.concat(blocks);
}

export function lz4Literals(block) {
  if (block.length < 15) return [u8(block.length << 4), block];
  const rest = block.length - 15;
  return [u8(0xf0), Buffer.alloc(Math.floor(rest / 255), 255), u8(rest % 255), block];
}

/** With the window of 128 MiB that level 22 declares. */
function rawZstd(block, isFirst) {
  return [isFirst ? Buffer.from('28b52ffd0088', 'hex') : [], u24(block.length << 3), block];
}

/** A file that holds `payload` in valid blocks, none of them really compressed. */
export function pack(payload, { codec = 'lz4', streams = 1 } = {}) {
  const blocks = Array.from({ length: Math.ceil(payload.length / BLOCK_BYTES) }, (_, index) => {
    const block = payload.subarray(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES);
    const packed = join(codec === 'lz4' ? lz4Literals(block) : rawZstd(block, index < streams));
    return [u32(packed.length), packed];
  });
  return join(Buffer.from('7472fd50', 'hex'), u8(codec === 'lz4' ? 0 : 1), u8(streams), blocks);
}

/** A 0.14 payload with one thread and one GPU context, each with `depth` zones inside one another. */
export function nestedPayload({
  depth = 1,
  name = 'zone',
  zoneCountHint = depth,
  threadId = 7n,
  gpuApi,
} = {}) {
  const repeat = (count, bytes) => Buffer.alloc(count * bytes.length, bytes);
  const nested = (begin, end) => [repeat(depth - 1, begin(1)), begin(0), repeat(depth, end)];
  const location = u16(-1);
  const header = [Buffer.from('tracy\x00\x0e\x00'), zeros(66), text(''), text(name), zeros(16), text('')];
  const cpuZones = nested((children) => join(location, u64(1), u32(0), u32(children)), u64(1));
  const gpuZones = nested(
    (children) => join(u64(1), u64(1), location, zeros(5), u64(children)),
    join(u64(1), u64(1), u16(0)),
  );
  // A context of a known API has the name too.
  const context = [zeros(4), u8(gpuApi ?? 0), u24(gpuApi ? 1 : 0), zeros(16)];
  return join(
    [header, emptyLists(1), zeros(28)], // topology, crash
    emptyLists(3), // frames, sections
    [list([u64(1), text(name)]), emptyLists(5)], // strings, threads
    [emptyLists(2), list([u64(0), u8(3), zeros(26)]), emptyLists(2)], // one dynamic location
    emptyLists(5), // locks, messages, extras, totals
    list([u64(threadId), u64(zoneCountHint), zeros(13), u32(1), cpuZones, emptyLists(3)]),
    [emptyLists(2), list([zeros(9), u64(zoneCountHint), context, list([u64(0), u64(1), gpuZones]), u64(0)])],
    [emptyLists(6), u32(0), emptyLists(268)], // all the rest is empty
  );
}
