import { deflateSync, gzipSync } from 'node:zlib';
import { chromeLines } from '../../server/cli/export-chrome';
import { renderer } from '../trace/command-lists';
import { databaseOf, EVERY_TABLE } from '../trace/nsight-files';
import { pftrace, zstdFrame } from '../trace/perfetto-files';
import { EVERY_RECORD } from '../trace/rocprof-files';
import { openFixture } from '../trace/traces';
import { pack, payloadOf, sampledCapture, unpack } from '../trace/tracy-files';
import { changeProtobuf, changeTables, withinRecording, withinUtrace } from './containers';
import {
  anyOf,
  changeByte,
  changeField,
  changeNumber,
  changeWord,
  insertPiece,
  moveBytes,
  moveLines,
  type Mutation,
  upTo,
} from './mutations';
import { androidTrace, everyKindOfPacket } from './perfetto-sample';
import { Random } from './random';
import { type Maker, mutantsOf, sample, type Target } from './target';
import { useCapture } from './use-capture';

const fixture = (path: string) => sample(`fixtures/${path}`);
const firstLines = (bytes: Buffer, count: number) =>
  Buffer.from(`${bytes.toString().split('\n', count).join('\n')}\n`);

const blindly = upTo(3, anyOf(changeByte, changeByte, moveBytes));
const inFields = upTo(4, anyOf(changeField, changeField, changeField, changeByte));
const inTokens = (words: string[], pieces: string[]) =>
  upTo(5, anyOf(changeNumber, changeNumber, changeNumber, changeWord(words), moveLines, insertPiece(pieces)));
const then =
  (mutation: Mutation, wrap: (bytes: Buffer) => Buffer): Mutation =>
  (bytes, random) =>
    wrap(mutation(bytes, random));

/** Most inputs come from `makers`, which know the format. The others are damaged as a disk or a download would. */
function target(name: string, extension: string, files: Buffer[], makers: Maker[]): Target {
  const gzipped = files.map((file) => gzipSync(file));
  const damaged: Maker = (random) => blindly(random.pick(random.oneIn(4) ? gzipped : files), random);
  const aimed: Maker = (random) => {
    const bytes = random.pick(makers)(random);
    return random.oneIn(20) ? gzipSync(bytes) : bytes;
  };
  return { name, extension, makers: [damaged, aimed, aimed, aimed, aimed], run: useCapture };
}

async function tracy() {
  // prettier-ignore
  const names = [
    'crash-notes-0.14.0', 'fault-clock-offset-0.14.0', 'fault-cross-thread-mispaired-0.10.0', 'fault-overlap-0.14.0',
    'fault-split-zone-0.14.0', 'fault-uncollected-0.14.0', 'fault-wraparound-0.14.0', 'gl-0.10.0', 'import-sample',
    'ondemand-fibers-0.13.1', 'stalls-lock-0.14.0',
  ];
  const files = names.map((name) => fixture(`tracy/${name}.tracy`));
  const cuda = await unpack(fixture('hardware/cuda-streams.tracy'));
  const payloads = [...(await Promise.all(names.map(payloadOf))), cuda, sampledCapture, sampledCapture];
  return target('tracy', 'tracy', files, [mutantsOf(payloads, then(inFields, pack))]);
}

const JSON_PIECES = [...'{}[]",:\\-\n', '\\u', '\\ud800', '{"a":', 'null,'];

async function chrome() {
  const exported = [...chromeLines(await openFixture('fault-uncollected-0.14.0'))].join('\n');
  const every = fixture('fuzz/every-phase.json');
  const files = [every, every, every, fixture('chrome/planted-cross-thread.json'), Buffer.from(exported)];
  const words = [...'XBEbeSFstfCiIMnP', 'GPU', 'frame', 'open', 'clamped', 'impossible', 'unresolved'];
  return target('chrome', 'json', files, [mutantsOf(files, inTokens(words, JSON_PIECES))]);
}

function perfetto() {
  const files = [
    everyKindOfPacket,
    everyKindOfPacket,
    androidTrace,
    fixture('perfetto/synthetic-render-stages.pftrace'),
  ];
  const inPackets = upTo(6, changeProtobuf);
  const compressions = [
    (bytes: Buffer) => pftrace({ 50: deflateSync(bytes) }),
    (bytes: Buffer) => pftrace({ 133: zstdFrame(bytes) }),
  ];
  const compressed = compressions.map((compress) => compress(everyKindOfPacket));
  const inAnyForm = anyOf(inPackets, inPackets, ...compressions.map((compress) => then(inPackets, compress)));
  return target('perfetto', 'pftrace', [...files, ...compressed], [mutantsOf(files, inAnyForm)]);
}

function nsight() {
  const changed: Maker = (random) => databaseOf(changeTables(EVERY_TABLE, random));
  const files = [databaseOf(EVERY_TABLE)];
  return target('nsight', 'sqlite', files, [changed, changed, changed, mutantsOf(files, inFields)]);
}

function rocprof() {
  const files = [Buffer.from(JSON.stringify(EVERY_RECORD, null, 1))];
  const inValues = upTo(5, anyOf(changeNumber, changeNumber, changeWord()));
  const mutation = anyOf(inValues, inValues, inTokens(['hip_api', 'marker_api'], JSON_PIECES));
  return target('rocprof', 'json', files, [mutantsOf(files, mutation)]);
}

function pyrogenesis() {
  const files = [fixture('fuzz/profile2.jsonp'), firstLines(fixture('pyrogenesis/profile2.jsonp'), 200)];
  const mutation = inTokens(['gpu', 'gpu_arb', 'frame', '__framestart'], JSON_PIECES);
  return target('pyrogenesis', 'jsonp', files, [mutantsOf(files, mutation)]);
}

function unrealExport() {
  const files = [
    firstLines(fixture('unreal/synthetic-legacy-clamp.events.csv'), 80),
    firstLines(fixture('unreal/synthetic-legacy-clamp.events-wide.tsv'), 80),
    fixture('fuzz/frames.events.csv'),
    fixture('fuzz/timer-statistics.csv'),
  ];
  const mutation = inTokens(['GPU', 'Game Frames', 'Total', 'Duration'], [...'",;\t\r\n-. ']);
  return target('unreal-export', 'csv', files, [mutantsOf(files, mutation)]);
}

async function utrace() {
  const files = ['legacy-clamp', 'queues'].map((name) => fixture(`unreal/synthetic-${name}.utrace`));
  const mutation = anyOf(inFields, blindly);
  return target(
    'utrace',
    'utrace',
    files,
    await Promise.all(files.map((file) => withinUtrace(file, mutation))),
  );
}

function zones() {
  const names = ['parity', 'ondemand-fibers', '0.12.2', '0.14.0', '0.14.0-on-demand'];
  const made = ['vulkan', 'c', 'opengl'].map((api) => {
    const options = { api, frames: 4, threads: 3, crossing: true, concurrent: true, jobZones: true };
    return renderer(new Random(api), options).bytes;
  });
  const files = [...names.map((name) => fixture(`recordings/${name}.zones`)), ...made];
  const mutation = anyOf(inFields, changeByte);
  return target(
    'zones',
    'zones',
    files,
    files.map((file) => withinRecording(file, mutation)),
  );
}

export const CAPTURE_TARGETS = [
  zones(),
  await tracy(),
  await chrome(),
  perfetto(),
  nsight(),
  rocprof(),
  pyrogenesis(),
  unrealExport(),
  await utrace(),
];
