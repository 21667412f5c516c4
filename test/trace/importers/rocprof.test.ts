import { describe, expect, test } from 'vitest';
import { sectionNotes } from '../../../server/cli/section-notes';
import { summarise } from '../../../server/trace/queries/statistics/summary';
import { outline } from '../outline';
import { dispatch, EVERY_RECORD, processOf, record, resultsOf } from '../rocprof-files';
import { comparable, importBytes } from '../traces';

const open = (results, options?) =>
  importBytes(Buffer.from(typeof results === 'string' ? results : JSON.stringify(results)), options);
const launchedBy = (trace) =>
  Object.fromEntries(
    summarise(trace, []).zones.flatMap((zone) =>
      zone.launchedGpuNs ? [[zone.name, zone.launchedGpuNs]] : [],
    ),
  );

test('kernels, copies, calls and ROCTX ranges are read, and work is linked to its call', async () => {
  const trace = await open(EVERY_RECORD);
  expect(outline(trace)).toEqual({
    'gpu GPU 1 copies': ['Memcpy DtoH 800..900'],
    'gpu GPU 1 queue 2': ['advect<4> 300..800'],
    'cpu Thread 10': ['step 0..500', '  hipLaunchKernel 100..200', 'hipMemcpy 600..1000'],
    'async Ranges': ['request 400..700'],
  });
  expect(launchedBy(trace)).toEqual({ step: 500, hipLaunchKernel: 500, hipMemcpy: 100 });
  expect(trace).toMatchObject({ format: 'rocprofv3 JSON', program: 'sim' });
  expect(trace.strings[trace.messages.text[0]]).toBe('saved');
  expect(sectionNotes(trace, trace.tracks[1].zones, 0).text).toBe(
    'grid, in work-items: 4096 × 1 × 1\nworkgroup: 64 × 1 × 1\nstream: 3',
  );
  expect([...trace.notes.skipped]).toEqual([['memory events', 2]]);
});

test('each process has correlation ids of its own', async () => {
  const other = processOf({ kernel_dispatch: [dispatch(2, 300, 400)] }, {}, 20);
  const trace = await open(resultsOf(...EVERY_RECORD['rocprofiler-sdk-tool'], other));
  expect(launchedBy(trace).hipLaunchKernel).toBe(500);
  expect(outline(trace)['gpu sim 20: GPU 1 queue 2']).toEqual(['advect<4> 300..400']);
});

test('times keep each nanosecond on a machine that has been up for a year', async () => {
  const json = JSON.stringify(
    resultsOf(processOf({ kernel_dispatch: [dispatch(1, 1, 4), dispatch(2, 7, 8)] })),
  );
  const trace = await open(json.replaceAll('_timestamp":5', '_timestamp":31536005'));
  expect(outline(trace)['gpu GPU 1 queue 2']).toEqual(['advect<4> 0..3', 'advect<4> 6..7']);
});

test('the layout, the encoding, the order of members and the size of chunks change nothing', async () => {
  const [process] = EVERY_RECORD['rocprofiler-sdk-tool'];
  const reversed = resultsOf(Object.fromEntries(Object.entries(process).reverse()));
  const text = `\ufeff${JSON.stringify(reversed, null, 2).replaceAll('\n', '\r\n')}`;
  const trace = await importBytes(Buffer.from(text, 'utf16le'), { chunkBytes: 7 });
  expect(comparable(trace)).toEqual(comparable(await open(EVERY_RECORD)));
});

describe('bad input', () => {
  const json = JSON.stringify(EVERY_RECORD);

  test('a file that is cut short keeps the records before the cut', async () => {
    const trace = await open(json.slice(0, json.indexOf('"hip_api"') + 30));
    expect(outline(trace)).toEqual({ 'gpu GPU 1 queue 2': ['advect<4> 0..500'] });
    expect(trace.notes.cutShort).toMatch(/^at byte/);
  });

  test('a record without a time is counted', async () => {
    const hip_api = [record('hipMemcpy', 1, 0, 9), record('hipMemcpy', 2, 0, 9, { start_timestamp: 0 })];
    expect((await open(resultsOf(processOf({ hip_api })))).notes.skipped.get('events without a time')).toBe(
      1,
    );
  });

  test.each([
    [json.slice(0, 100), 'ends at byte 100, before its first record'],
    [json.replace('"kernel_id":1,', '"kernel_id":1 1,'), /rocprofv3 JSON is damaged near byte \d/],
    [JSON.stringify(resultsOf(processOf({ kernel_dispatch: [] }))), 'Profile with --kernel-trace'],
    [json.replace(/(_timestamp":)(\d+)/g, '$1"$2"'), '"start_timestamp" that is a whole number'],
    [json.replace(/(_timestamp":)(\d+)/g, '$1$2.0'), '"start_timestamp" that is a whole number'],
    [`{"rocprofiler-sdk-tool":${'['.repeat(100_000)}`, 'before its first record'],
  ])('refusal %#', async (text, message) => {
    await expect(open(text)).rejects.toThrow(message);
  });
});
