import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { examine } from '../../../server/trace/checks/examine';
import { openCapture } from '../../../server/trace/importers/open-capture';
import { DEFAULT_LIMITS } from '../../../server/trace/model/limits';
import { summarise } from '../../../server/trace/queries/statistics/summary';
import { fixture, fixtureFolder, importBytes } from '../traces';
import { nestedPayload, pack, VERSION_AT } from '../tracy-files';

const renderer = readFileSync(fixture('renderer-0.14.0'));

function withVersion(payload, ...version) {
  const changed = Buffer.from(payload);
  changed.set(version, VERSION_AT);
  return changed;
}

describe('names the cause', () => {
  test.each([
    ['an empty file', Buffer.alloc(0), 'the file is empty'],
    ['text', Buffer.from('not a capture\n'), 'not a capture in a format that GPU Zones reads (Tracy, '],
    ['a magic number alone', renderer.subarray(0, 4), 'cut short: the file ends in its header'],
    ['a header alone', renderer.subarray(0, 9), 'cut short: the file ends in its header'],
    ['a file that ends before its zones', renderer.subarray(0, 2000), 'cut short: the file ends in its'],
    ['an unknown codec', Buffer.from(renderer).fill(9, 4, 5), 'names no known compression'],
    ['no streams', Buffer.from(renderer).fill(0, 5, 6), 'names no known compression'],
    ['a huge block', Buffer.from(renderer).fill(255, 6, 10), 'the block at byte 6 has an impossible size'],
    ['a block that is no zstd', Buffer.from(renderer).fill(0, 10, 14), 'byte 6 cannot be decompressed'],
    ['other content', pack(Buffer.from('something else')), 'there is no signature in its header'],
    ['bytes left over', pack(Buffer.concat([nestedPayload(), Buffer.of(0)])), 'goes on after its last part'],
    ['an old version', pack(withVersion(nestedPayload(), 0, 8, 2)), 'from Tracy 0.8.2, and the oldest'],
  ])('for %s', async (_, bytes, message) => {
    await expect(importBytes(bytes)).rejects.toThrow(message);
  });

  test('and the file, for a path that cannot be read', async () => {
    await expect(openCapture('gone.tracy')).rejects.toThrow('gone.tracy: no such file or directory');
    await expect(openCapture(fixtureFolder, { shownAs: 'tracy' })).rejects.toThrow('tracy: this is a folder');
  });
});

describe('a file that is cut short', () => {
  test('keeps its zones when only later parts are lost', async () => {
    const [whole, cut] = await Promise.all(
      [renderer, renderer.subarray(0, -1)].map((bytes) => importBytes(bytes)),
    );
    expect(summarise(cut).zones).toEqual(summarise(whole).zones);
    expect([whole.notes.cutShort, cut.notes.cutShort]).toEqual([undefined, expect.stringMatching(/^in its/)]);
  });

  test('keeps the zones before a cut among them, wherever it falls', async () => {
    const file = pack(nestedPayload({ depth: 6000 }));
    let kept = 0;
    for (let length = 70_000; length < file.length; length += 65_536) {
      const trace = await importBytes(file.subarray(0, length));
      const count = trace.tracks.reduce((sum, { zones }) => sum + zones.length, 0);
      expect(count).toBeGreaterThanOrEqual(Math.max(1, kept));
      expect(trace.tracks.every(({ zones, submits }) => !submits || submits.length === zones.length)).toBe(
        true,
      );
      expect(examine(trace).findings[0].check).toBe('truncated-capture');
      kept = count;
    }
    expect(kept).toBe(12_000);
  });
});

test('what is passed over is counted', async () => {
  const { skipped } = (await importBytes(renderer)).notes;
  expect(Object.fromEntries(skipped)).toMatchInlineSnapshot(`
    {
      "call stacks": 1365,
      "descriptions of the program": 1,
      "frame images": 2,
      "pieces of machine code": 1,
      "samples at context switches": 3600,
      "samples of threads without zones": 3841,
      "sections": 1,
      "symbols": 650,
    }
  `);
});

describe('a newer version', () => {
  const newer = withVersion(nestedPayload(), 0, 15, 0);

  test('opens if it ends on the last byte', async () => {
    expect((await importBytes(pack(newer))).format).toBe('Tracy 0.15.0');
  });

  test.each([
    ['longer', Buffer.concat([newer, Buffer.of(0)])],
    ['shorter', newer.subarray(0, -1)],
  ])('is refused as too new if it is %s', async (_, payload) => {
    await expect(importBytes(pack(payload))).rejects.toThrow('from Tracy 0.15.0, and is not laid out like');
  });
});

describe('limits', () => {
  const file = pack(nestedPayload({ depth: 5000, name: 'n'.repeat(70_000) }));
  const roomy = { ...DEFAULT_LIMITS, nameLength: 70_000 };

  test.each([
    [{ expandedBytes: 2 ** 18 }, 'expands to more than the limit of 0.3 MiB'],
    [{ depth: 4999 }, 'nest deeper than the limit of 4,999'],
    [{ zones: 9999 }, 'more zones than the limit of 9,999'],
    [{ nameLength: DEFAULT_LIMITS.nameLength }, 'longer than the limit of 65,536 characters'],
    [{ textBytes: 2 ** 16 }, 'a text in it is longer than the limit'],
    [{ memoryBytes: 2 ** 19 }, 'more memory than the limit of 0.5 MiB'],
  ])('%o is named when it is passed', async (limit, message) => {
    await expect(importBytes(file, { limits: { ...roomy, ...limit } })).rejects.toThrow(message);
  });

  test('zstd at its highest level can have 15 streams', async () => {
    const payload = nestedPayload({ depth: 20_000 });
    const read = (streams) => importBytes(pack(payload, { codec: 'zstd', streams }));
    expect((await read(15)).tracks).toHaveLength(2);
    await expect(read(16)).rejects.toThrow(
      '16 zstd streams, and at its level of compression the limit is 15',
    );
  });

  test('a file at its limits opens', async () => {
    expect((await importBytes(file, { limits: { ...roomy, zones: 10_000 } })).tracks).toHaveLength(2);
  });

  test('a false count of zones allocates nothing', async () => {
    const lying = pack(nestedPayload({ depth: 100, zoneCountHint: 2 ** 50 }));
    const { tracks } = await importBytes(lying, { limits: { ...DEFAULT_LIMITS, memoryBytes: 2 ** 17 } });
    expect(tracks.map(({ zones }) => zones.length)).toEqual([100, 100]);
  });
});
