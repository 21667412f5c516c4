import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CaptureError } from '../../server/trace/model/capture-error';
import { RecordingReader } from '../../server/trace/record/container';
import { PROTOCOLS } from '../../server/trace/record/versions';
import { recordingPath, RECORDINGS, recordsOf, survey } from './exchanges';

const file = readFileSync(recordingPath('0.14.0.zones'));
let end = 12;
/** Where each record ends. */
const ends = recordsOf('0.14.0.zones').map(({ content }) => (end += 13 + content.length));

test('there is a stored recording for every protocol', () => {
  const stored = RECORDINGS.map((name) => recordsOf(name)[0].content.readUInt32LE(0));
  expect(new Set(stored)).toEqual(new Set(PROTOCOLS));
});

test.each(RECORDINGS)('%s reads to its end, with every kind of name', async (name) => {
  const found = await survey(readFileSync(recordingPath(name)));
  expect(found).toMatchObject({ zones: 13, queries: 20, answers: 20, ending: 'exited', cutShort: undefined });
  const names = [
    'shadows',
    'features.cpp',
    'loader',
    'streaming fiber',
    'queue lock',
    'draw calls',
    'physics',
  ];
  expect(found.texts).toEqual(expect.arrayContaining([...names, 'a literal message', 'm'.repeat(300)]));
});

test('a file that is cut or damaged at any byte gives the records before that byte, and says so', async () => {
  for (let at = ends[0]; at < file.length; at++) {
    const records = ends.filter((end) => end <= at).length;
    expect(await survey(file.subarray(0, at))).toMatchObject({
      records,
      cutShort: expect.stringMatching('cut off'),
    });
    const damaged = Buffer.from(file);
    damaged[at] ^= 0x10;
    expect(await survey(damaged)).toMatchObject({ records, cutShort: expect.any(String) });
  }
});

test('the zeros that a power cut leaves are damage', async () => {
  const { records, cutShort } = await survey(Buffer.concat([file.subarray(0, ends[2]), Buffer.alloc(4096)]));
  expect([records, cutShort]).toEqual([3, expect.stringMatching('damaged')]);
});

test('records may be split across chunks', async () => {
  const reader = new RecordingReader();
  const kinds = [];
  for await (const { kind } of reader.records([...file].map((byte) => Buffer.of(byte)))) kinds.push(kind);
  expect(kinds).toEqual(recordsOf('0.14.0.zones').map(({ kind }) => kind));
});

test('a later format, and a file with no welcome, are refused', async () => {
  await expect(survey(Buffer.from(file).fill(2, 8, 9))).rejects.toThrow(
    'format version 2, which needs a newer',
  );
  await expect(survey(file.subarray(0, 100))).rejects.toThrow(CaptureError);
});
