import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { perfetto } from '../../../server/trace/importers/perfetto';
import { DEFAULT_LIMITS } from '../../../server/trace/model/limits';
import { hasSharedData, sharedData } from '../../shared-data';
import { encode, outline, pftrace, slice, threadTrack, zstdFrame } from '../perfetto-files';
import { importBytes } from '../traces';

const stages = readFileSync(
  resolve(import.meta.dirname, '../../fixtures/perfetto/synthetic-render-stages.pftrace'),
);
const small = pftrace(threadTrack(1, 1, 'main'), slice(0, 1, 1, 'a'), slice(2, 3, 1, 'b'));

describe('gives the same trace', () => {
  test.each([
    ['from zlib packets', pftrace({ 50: deflateSync(stages) })],
    ['from zstd packets', pftrace({ 133: zstdFrame(stages) })],
  ])('%s', async (_, bytes) => {
    const whole = await importBytes(stages);
    expect(whole.tracks.map(({ zones }) => zones.length)).toEqual([18, 6, 18, 6]);
    expect(await importBytes(bytes)).toEqual(whole);
  });
});

describe('recognises', () => {
  test('a first packet that is longer than the head', () => {
    const bytes = encode({ 1: { 50: new Uint8Array(100_000) } });
    expect(perfetto.recognises(bytes.subarray(0, 65_536), '')).toBe(true);
  });

  test.each([
    ['text that parses as a packet', Buffer.from('\n\nP1@1P1@1P1')],
    ['blank lines', Buffer.from('\n'.repeat(100))],
    ['UTF-16 text', Buffer.from('\nhello\n', 'utf16le')],
    ["TensorFlow's XSpace", encode({ 1: { 1: 1, 2: '/device:GPU:0', 3: { 1: 1 } } })],
    [
      'a graph of named nodes',
      encode({
        1: [
          { 1: 'input', 2: 'Placeholder' },
          { 1: 'add', 2: 'Add' },
        ],
      }),
    ],
  ])('no %s', (_, bytes) => {
    expect(perfetto.recognises(bytes, '')).toBe(false);
  });
});

describe('bad input', () => {
  const after = (...bytes) => Buffer.concat([small, ...bytes]);

  test('keeps what came before a cut', async () => {
    const trace = await importBytes(after(pftrace(slice(4, 5, 1, 'c')).subarray(0, 5)));
    expect(outline(trace)).toEqual({ 'cpu main': ['a 0-1', 'b 2-3'] });
    expect(trace.notes.cutShort).toBe(`in the packet at byte ${small.length}`);
  });

  test('counts the packets that it passes over', async () => {
    const { notes } = await importBytes(after(pftrace({ 9: {} }, { 9: {} }, { 900: {} }, { 35: {} })));
    expect(Object.fromEntries(notes.skipped)).toEqual({
      'process statistics': 2,
      'packets of other kinds': 1,
    });
  });

  test.each([
    ['does not begin as a packet does', Buffer.from('text')],
    ['has an impossible length', Buffer.of(10, 255, 255, 255, 255, 15)],
    ['is not valid protobuf', pftrace({ 11: Buffer.of(0x0a, 99) })],
    ['cannot be decompressed', pftrace({ 50: Buffer.from('no zlib') })],
    ['cannot be decompressed', pftrace({ 133: Buffer.from('this is no zstd frame at all') })],
    ['holds only a part of a packet', pftrace({ 50: deflateSync(small.subarray(0, -1)) })],
  ])('names the packet that %s', async (fault, tail) => {
    await expect(importBytes(after(tail))).rejects.toThrow(
      `Perfetto capture is damaged: the packet at byte ${small.length} ${fault}`,
    );
  });

  test('says what to record if there is nothing to show', async () => {
    await expect(importBytes(pftrace({ 1: {} }))).rejects.toThrow('Record with the data sources track_event');
  });

  test('holds compressed packets to the limit on expanded size', async () => {
    const limits = { ...DEFAULT_LIMITS, expandedBytes: 2 * stages.length };
    const packet = { 50: deflateSync(stages) };
    await expect(importBytes(pftrace(packet, packet, packet), { limits })).rejects.toThrow(
      'it expands to more',
    );
  });
});

describe.skipIf(!hasSharedData)("agrees with Perfetto's own reader", () => {
  test.each([
    'chromium-webgl-deflate',
    'rocprofv3-jacc',
    'synthetic-render-stages',
    'upstream-render-stages-flow',
  ])(
    'on %s',
    async (name) => {
      const path = sharedData(`traces/perfetto/${name}`);
      const expected = JSON.parse(readFileSync(`${path}.expected.json`, 'utf8'));
      const { tracks, sites } = await importBytes(readFileSync(`${path}.pftrace`));
      const all = tracks.flatMap(({ zones: { site, start, end, flags } }) =>
        Array.from(site, (id, zone) => ({
          ...sites[id],
          ns: end[zone] - start[zone],
          isOpen: flags[zone] !== 0,
        })),
      );
      const closed = all.filter(({ isOpen, ns }) => !isOpen && ns > 0);
      expect(closed.length).toBe(expected.zones);
      expect(all.filter(({ isOpen }) => isOpen).length).toBe(expected.unfinished);
      expect(closed.filter(({ kind }) => kind === 'gpu').length).toBe(expected.gpuZones);
      for (const row of expected.top)
        expect(closed.reduce((sum, zone) => sum + (zone.name === row.name ? zone.ns : 0), 0)).toBe(
          row.totalNs,
        );
    },
    30_000,
  );
});
