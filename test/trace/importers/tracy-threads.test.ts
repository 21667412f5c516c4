import { copyFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { BlockRing } from '../../../server/trace/importers/tracy/block-ring';
import { summarise } from '../../../server/trace/queries/statistics/summary';
import { bundle } from '../bundle';
import { importBytes } from '../traces';
import { nestedPayload, pack } from '../tracy-files';

const { folder, script } = await bundle('server/trace/importers/tracy/thread.ts');
const threadScript = join(folder, 'tracy-thread.js');

/** Enough for threads to be started. */
const DEPTH = 100_000;
const payload = nestedPayload({ depth: DEPTH });

function onThreads(bytes, text?) {
  if (text === undefined) copyFileSync(script, threadScript);
  else writeFileSync(threadScript, text);
  vi.stubGlobal('THREAD_FOLDER', folder);
  return importBytes(bytes);
}

afterEach(() => void vi.unstubAllGlobals());

describe.skipIf(availableParallelism() === 1)(
  'a large file, expanded on threads',
  { timeout: 60_000 },
  () => {
    test.each([
      ['lz4', 1],
      ['zstd', 3],
    ])('gives the same trace, with %s in %i streams', async (codec, streams) => {
      const file = pack(payload, { codec, streams });
      const inPlace = summarise(await importBytes(file));
      expect(inPlace.tracks.map(({ zones }) => zones)).toEqual([DEPTH, DEPTH]);
      expect(summarise(await onThreads(file))).toEqual(inPlace);
    });

    test('names the block that is damaged', async () => {
      const file = pack(payload, { codec: 'zstd', streams: 2 });
      let position = 6;
      for (let block = 0; block < 71; block++) position += 4 + file.readUInt32LE(position);
      // The reserved type of block.
      file[position + 4] |= 0b110;
      await expect(onThreads(file)).rejects.toThrow(`the block at byte ${position} cannot be decompressed`);
    });

    test('keeps the zones before a cut', async () => {
      const trace = await onThreads(pack(payload).subarray(0, -100_000));
      expect(trace.notes.cutShort).toBe('in its GPU zones');
    });

    test('fails with the cause if a thread cannot start', async () => {
      await expect(onThreads(pack(payload), 'throw new Error("no memory")')).rejects.toThrow('no memory');
    });
  },
);

test("a thread's failure reaches the reader", () => {
  const ring = new BlockRing();
  ring.offer(0, Uint8Array.of(1));
  new BlockRing(ring.memory).serve(0, () => {
    throw new RangeError('out of memory');
  });
  expect(() => ring.collect(0)).toThrow(
    'a thread that decompresses it has failed: RangeError: out of memory',
  );
});
