import { copyFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { DEFAULT_LIMITS, LimitError } from '../../../server/trace/model/limits';
import { summarise } from '../../../server/trace/queries/statistics/summary';
import { chromeJson } from '../../bench/chrome-json';
import { gameRun } from '../../bench/game-run';
import { bundle } from '../bundle';
import { comparable, importBytes } from '../traces';

const { folder, script } = await bundle('server/trace/importers/chrome/thread.ts');
const threadScript = join(folder, 'chrome-thread.js');

/** Large enough for a thread to be started. */
const text = ' '.repeat(2 ** 24) + [...chromeJson(gameRun(100))].join('');

function inThread(json, options?, threadText?) {
  if (threadText === undefined) copyFileSync(script, threadScript);
  else writeFileSync(threadScript, threadText);
  vi.stubGlobal('THREAD_FOLDER', folder);
  return importBytes(Buffer.from(json), options);
}

afterEach(() => void vi.unstubAllGlobals());

describe.skipIf(availableParallelism() === 1)('a large file, read in a thread', { timeout: 60_000 }, () => {
  test('gives the same trace, with an event longer than many chunks and a cut', async () => {
    const long = JSON.stringify({
      ph: 'X',
      name: 'long',
      ts: 1712195495e6,
      dur: 1,
      args: { a: 'b'.repeat(1e6) },
    });
    const json = `{"samples":[1],"traceEvents":[${long}]}${text.slice(0, -5)}`;
    const contentOf = (trace) => [summarise(trace), trace.notes, trace.lazyText(1), trace.lazyText(5000)];
    const inPlace = await importBytes(Buffer.from(json));
    expect([inPlace.notes.cutShort, inPlace.notes.skipped.size]).toEqual([expect.any(String), 1]);
    expect(contentOf(await inThread(json, { chunkBytes: 50_000 }))).toEqual(contentOf(inPlace));
  });

  test('recovers and drops the same events', async () => {
    let count = 0;
    const damages = ['"said":"a "b" c","ts":', '"ts" ', 'ts":', '"size":N/A,"ts":'];
    const json = `[]${text}`.replaceAll('"ts":', (key) => (++count % 97 === 0 ? damages[count % 4] : key));
    const inPlace = await importBytes(Buffer.from(json));
    const { places, lostEvents } = inPlace.notes.damage;
    expect([places, Math.round(places / lostEvents)]).toEqual([Math.floor(count / 97), 4]);
    const contentOf = (trace) => JSON.stringify([summarise(trace), trace.notes, comparable(trace).lazyTexts]);
    expect(contentOf(await inThread(json, { chunkBytes: 50_000 }))).toBe(contentOf(inPlace));
  });

  test('keeps to the limits', async () => {
    const limits = { ...DEFAULT_LIMITS, textBytes: 2 ** 20 };
    await expect(inThread(`[{"name":"${'a'.repeat(text.length)}`, { limits })).rejects.toThrow(LimitError);
  });

  test('fails with the cause if the thread does', async () => {
    await expect(inThread(`[]${text}`, {}, 'throw new Error("no memory")')).rejects.toThrow('no memory');
  });
});
