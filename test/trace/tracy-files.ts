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

/**
 * A 0.14 payload with one thread, sampled every millisecond. Times are in microseconds.
 * A zone is `[name, start, end, ...children]`, and a sample `[time, stack]`. A stack lists its addresses, innermost
 * first, each as `[image, ...functions]`, with a function as `[name, file, line]` and the inlined ones first.
 */
export function sampledPayload({ zones, samples, switches = [], frames = [] }) {
  const indexIn = (known, value) => (known.includes(value) ? known.indexOf(value) : known.push(value) - 1);
  const [pool, names, stacks, addresses] = [[], [], [], []];
  const stringIndex = (value) => u24(value === undefined ? 0 : 1 + indexIn(pool, value));
  let now = 0;
  const step = (us) => u64(1000 * (-now + (now = us)));
  const chain = (write) => ((now = 0), write());
  const zone = ([name, start, end, ...children]) => [
    [u16(-1 - indexIn(names, name)), step(start), u32(0), u32(children.length)],
    [children.map(zone), step(end)],
  ];
  const sampleList = (all) =>
    chain(() => list(...all.map(([time, stack]) => [step(time), u24(1 + indexIn(stacks, stack))])));
  const thread = [u64(7), u64(0), zeros(13), u32(zones.length), chain(() => zones.map(zone)), emptyLists(1)];
  thread.push(sampleList(switches), sampleList(samples));
  // Kernel addresses take all of 64 bits.
  const idOf = (address) => u64(2n ** 61n + BigInt(indexIn(addresses, address)));
  const callStacks = list(...stacks.map((stack) => [u16(stack.length), stack.map(idOf)]));
  const callStackFrames = addresses.map((address) => {
    const [image, ...functions] = address;
    const described = functions.map(([name, file, line = 0]) => [
      stringIndex(name),
      stringIndex(file),
      u32(line),
      u64(0),
    ]);
    return [idOf(address), u8(functions.length), stringIndex(image), described];
  });
  const locations = names.map((name) => [u64(indexIn(pool, name)), u8(3), zeros(26)]);
  const frameSet = [u64(0), u8(1), chain(() => list(...frames.map((start) => [step(start), u32(-1)])))];
  const header = [
    Buffer.from('tracy\x00\x0e\x00'),
    zeros(16),
    u64(1000 * zones.at(-1)[2]),
    zeros(16),
    u64(1e6),
    zeros(18),
  ];
  return join(
    [header, text(''), text('game'), zeros(16), text(''), emptyLists(1), zeros(28)],
    [frames.length > 0 ? list(frameSet) : list(), emptyLists(2)],
    [list(...pool.map((value, at) => [u64(1 + at), text(value)])), emptyLists(5)],
    [emptyLists(2), list(...locations), emptyLists(2 + 5)],
    [
      list(thread),
      emptyLists(6),
      callStacks,
      list(...callStackFrames),
      emptyLists(1),
      u32(0),
      emptyLists(268),
    ],
  );
}

const main = ['/game', ['main', '/src/main.cpp', 5]];
const cull = (line) => ['/game', ['Cull', '/src/cull.cpp', line]];
export const STACKS = {
  cull: [cull(10), main],
  cullElsewhere: [cull(14), main],
  inlinedSort: [
    [
      '/game',
      ['less', '/usr/include/c++/less.h', 3],
      ['std::sort<int>', '/sdk/algo.h', 9],
      ['Cull', '/src/cull.cpp', 12],
    ],
    main,
  ],
  write: [
    ['<kernel>', ['vfs_write', '<kernel>']],
    ['/lib/libc.so.6', ['write', './io/write.c', 26]],
    ['/game', ['Save', '/src/save.cpp', 7]],
    main,
  ],
  driver: [['C:\\Windows\\nvoglv64.dll', ['[unknown] + 139977312466836', '[unknown]']]],
  lost: [],
};

/** A thread whose zone `update` has a child, and a sample of each kind. */
export const sampledCapture = sampledPayload({
  zones: [
    ['update', 1000, 9000, ['child', 2000, 3000]],
    ['update', 10_000, 20_000],
  ],
  samples: [
    [0, STACKS.cull],
    [1500, STACKS.cullElsewhere],
    [2500, STACKS.write],
    [4000, STACKS.cull],
    [3000, STACKS.cull],
    [5000, STACKS.inlinedSort],
    [6000, STACKS.write],
    [9500, STACKS.cull],
    [11_000, STACKS.driver],
    [12_000, STACKS.lost],
    [13_000, STACKS.driver],
    [14_000, STACKS.driver],
  ],
  switches: [[6000, STACKS.write]],
});
