import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { constants, gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ZoneFlag } from '../../../server/protocol/capture';
import { importCapture } from '../../../server/trace/importers';
import { hasSharedData, sharedData } from '../../shared-data';
import { importBytes, inMemory } from '../traces';
import { expectedOf, expectTimer, unrealFixture, zonesOf } from '../unreal-files';

const pathOf = (name) => unrealFixture(`legacy-clamp.${name}`);
const [events, wide, timers, threads] = ['events.csv', 'events-wide.tsv', 'timers.csv', 'threads.csv'].map(
  (name) => readFileSync(pathOf(name), 'utf8'),
);
const importText = (text, options) => importBytes(Buffer.from(text), options);
const importPath = (path) => importCapture({ ...inMemory(readFileSync(path)), path });
const HEADER = 'ThreadName,TimerName,StartTime,EndTime,Depth\n';
const outline = (trace, track) => zonesOf(trace, track).map(({ name, depth }) => `${depth} ${name}`);

/** Opens the first of the files. */
function importFolder(files) {
  const folder = mkdtempSync(join(tmpdir(), 'unreal-export-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return importPath(join(folder, Object.keys(files)[0]));
}

describe('timing events', () => {
  test.each(['events.csv', 'events-wide.tsv'])('%s has the planted figures', async (name) => {
    const trace = await importPath(pathOf(name));
    const { gpuTimers } = expectedOf(pathOf(name));
    for (const timer of expectedOf(pathOf('events.csv')).cpuTimers)
      expectTimer(trace, timer.thread, 'cpu', timer);
    for (const timer of gpuTimers) expectTimer(trace, 'GPU1', 'gpu', timer);
    expect(trace.notes.remarks).toEqual([]);
  });

  test('zero-length rows keep their depth and order', async () => {
    const rows = wide.split('\n').map((line) => line.split('\t'));
    const expected = rows.filter((row) => row[1] === 'GPU1').map((row) => `${Number(row[7])} ${row[3]}`);
    expect(outline(await importText(wide), 'GPU1')).toEqual(expected);
  });

  const reversed = (line) => line.split('\t').reverse().join('\t');
  test.each([
    ['CRLF and a byte-order mark', `\uFEFF${wide.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${wide}`, 'utf16le')],
    ['gzip', gzipSync(wide)],
    ['semicolons and decimal commas', wide.replaceAll('\t', ';').replaceAll('.', ',')],
    ['tabs and decimal commas', wide.replaceAll('.', ',')],
    ['a title and empty rows', `Run "7", night\n\n${wide.replaceAll('\n', '\n\t\t\n\n')}`],
    ['titles in capitals', wide.replace(/.*/, (header) => header.toUpperCase())],
    ['columns in another order', wide.split('\n').map(reversed).join('\n')],
    ['the header twice', wide.replace(/.*\n/, '$&$&')],
    ['no last line end', wide.trimEnd()],
  ])('%s changes nothing', async (_, content) => {
    expect(await importText(content)).toEqual(await importText(wide));
  });

  test.each([1, 7, 1000])('chunks of %i bytes change nothing', async (chunkBytes) => {
    const bytes = Buffer.from(`\uFEFF${HEADER}GPU,"é, ""ü""",1,2,0\r\nGPU,b,1,1.5,1\r\n`, 'utf16le');
    expect(await importBytes(bytes, { chunkBytes })).toEqual(await importBytes(bytes));
  });

  test('times are exact, with exponents, and inf leaves a zone open', async () => {
    const trace = await importText(`${HEADER}T,a,1.5e-05,86400.000000001,0\nT,b,86401,inf,0\n`);
    expect(zonesOf(trace, 'T')).toMatchObject([
      { start: 15_000, end: 86_400_000_000_001 },
      { flags: ZoneFlag.open },
    ]);
    expect(trace.notes.remarks.join()).toContain('nine digits');
  });

  test('without EndTime and Depth, zones last their Duration and nest by time', async () => {
    const trace = await importText('TimerName,StartTime,Duration\nb,2,1\na,1,3\nc,4,1\n');
    expect(outline(trace, 'All threads')).toEqual(['0 a', '1 b', '0 c']);
  });

  test('a row whose parent was filtered out is no child of an earlier zone', async () => {
    expect(outline(await importText(`${HEADER}T,a,1,2,0\nT,b,1,2,3\nT,c,2,3,1\n`), 'T')).toEqual([
      '0 a',
      '1 b',
      '0 c',
    ]);
  });

  test('GPU timelines and frames are known by name', async () => {
    const names = ['Rendering Frames', 'Game Frames', 'GPU', 'GPU2', 'GPU0-Compute0', 'GPU Upload Worker'];
    const trace = await importText(
      `${HEADER}${names.map((name) => `${name},a,1,2,0\n`).join('')}Game Frames,a,2,inf,0\n`,
    );
    expect(trace.tracks.map(({ kind }) => kind)).toEqual(['gpu', 'gpu', 'gpu', 'cpu']);
    expect(trace.frameSets.map(({ name, frames }) => [name, ...frames.partial])).toEqual([
      ['Game Frames', 0, 1],
      ['Rendering Frames', 0],
    ]);
  });
});

describe('the files beside the events', () => {
  const otherTimers = timers.replace('Unaccounted', 'Other');

  test('those of the same name win', async () => {
    const files = { 'TimingEvents_2.csv': events, 'Timers_1.csv': otherTimers, 'Timers_2.csv': timers };
    expect(
      zonesOf(await importFolder({ ...files, 'threads-2.txt.gz': gzipSync(threads) }), 'GPU1')[0].name,
    ).toBe('Unaccounted');
  });

  test('a lone one is found by its content, and named', async () => {
    const trace = await importFolder({ 'a.csv': events, 'b.csv': timers });
    expect(trace.tracks[0]).toMatchObject({ name: 'Thread 1000000', kind: 'gpu' });
    expect(trace.notes.remarks).toEqual([
      expect.stringContaining('from b.csv'),
      expect.stringContaining('ExportThreads'),
    ]);
  });

  test('those of another session are not used', async () => {
    const trace = await importFolder({
      'a.events.csv': events,
      'b.events.csv': events,
      'b.timers.csv': timers,
    });
    expect(trace.sites[0].name).toBe('Timer 5');
    expect(trace.notes.remarks[0]).toContain('11 of the timers. Run TimingInsights.ExportTimers');
  });

  test('a damaged one is named', async () => {
    const files = { 'events.csv': events, 'timers.csv': timers.replace('\n2,', '\nx,') };
    await expect(importFolder(files)).rejects.toThrow(/^timers\.csv: .* line 4: its Id is "x"/);
  });
});

describe('timer statistics', () => {
  test('the long form keeps repeated names apart', async () => {
    const trace = await importText(
      'Name,Count,C.Avg,Incl,I.Min,I.Max,I.Avg,I.Med,Excl,E.Min,E.Max,E.Avg,E.Med\n' +
        'Frame,3,1,0.006,0.001,0.003,0.002,0.002,0.004,0,0,0,0\nFrame,1,1,1,1,1,1,1,1,1,1,1,1\n',
    );
    expect(trace.tracks).toEqual([]);
    expect(trace.totals).toMatchObject([
      { name: 'Frame', count: 3, totalNs: 6e6, minNs: 1e6, maxNs: 3e6, medianNs: 2e6, selfNs: 4e6 },
      { name: 'Frame', count: 1 },
    ]);
  });

  test('the short form is UTF-16, and its names are not trimmed', async () => {
    const text = '\uFEFFName,Count,Incl,I.Avg,Excl\n"GT,AT ","1,602",0.061165,0.00003818,0.002274\n';
    expect((await importBytes(Buffer.from(text, 'utf16le'))).totals).toEqual([
      { name: 'GT,AT ', kind: 'cpu', count: 1602, totalNs: 61_165_000, selfNs: 2_274_000 },
    ]);
  });

  test.each(['8,834.5', '8.834,5', '8\u00a0834,5'])(
    'a spreadsheet may write %s, and add a sum',
    async (time) => {
      const { totals } = await importText(`Name,Count,Incl\na,2,"${time}"\nTotal,1,1\nTotal,3,8835.5\n`);
      expect(totals.map(({ totalNs }) => totalNs)).toEqual([8834.5e9, 1e9]);
    },
  );

  test.skipIf(!hasSharedData).each(['moto-g85', 'redmi-note8', 'vivo-y33s'])('real file %s', async (name) => {
    const path = sharedData(`traces/unreal/timerstats-${name}.csv`);
    const { totals } = await importPath(path);
    const { rows, sumCount, sumTotalNs, namesWithCommas } = expectedOf(path);
    const sum = (field) => totals.reduce((total, row) => total + row[field], 0);
    expect([totals.length, sum('count'), sum('totalNs')]).toEqual([rows, sumCount, sumTotalNs]);
    for (const row of namesWithCommas)
      expect(totals.find((total) => total.name === row.name)).toMatchObject(row);
  });
});

test("a spreadsheet's sum is no timer, even if a timer has no total", async () => {
  const { totals, notes } = await importText('Name,Count,Incl\na,1,nan\nb,2,1\nTotal,3,1\n');
  expect(totals.map(({ name }) => name)).toEqual(['b']);
  expect([...notes.skipped]).toEqual([['timers without a finite total', 1]]);
});

describe('a summary row', () => {
  const [a, b, c] = ['a,10,4,1', 'b,20,2,2', 'c,31,1.5,0.5'];
  const read = (...rows) => importText(['Name,Count,Incl,Excl', ...rows, ''].join('\n'));
  const namesOf = ({ totals }) => totals.map(({ name }) => name);

  test.each([
    ['sorted to the top', ['Total,61,7.5,3.5', a, b, c]],
    ['with a colon', [a, b, c, 'TOTAL:,61,7.5,3.5']],
    ['without a title', [a, b, c, ',61,7.5,3.5']],
    ['in another language', [a, b, c, '合計,61,7.5,3.5']],
    [
      'above others',
      [a, b, c, 'Total,61,7.5,3.5', 'Average,20.333,2.5,1.167', 'Max,31,4,2', 'Min,10,1.5,0.5'],
    ],
    ['for each group', [a, b, 'Subtotal,30,6,3', c, 'Subtotal,31,1.5,0.5', 'Grand Total,61,7.5,3.5']],
  ])('is no timer: %s', async (_, rows) => {
    const trace = await read(...rows);
    expect([namesOf(trace), [...trace.notes.skipped]]).toEqual([['a', 'b', 'c'], []]);
  });

  test.each(['Total,,7.5,', 'Total,61', 'Average,20.33333,2.5,1.167', 'Total,900,80,40'])(
    'is counted as passed over if its figures do not prove it: %s',
    async (row) => {
      const trace = await read(a, b, c, row);
      expect([namesOf(trace), [...trace.notes.skipped]]).toEqual([['a', 'b', 'c'], [['summary rows', 1]]]);
    },
  );

  test.each([
    ['around all others', 'Total,10,7.5,0'],
    ['that runs as often as all others', 'Total,61,0.2,0.2'],
    ['around each of the others', 'Total,61,7.5,0.001'],
    ['that never ran', 'Total,0,0,0'],
  ])('is told from a timer called Total %s', async (_, row) => {
    expect(namesOf(await read(a, b, c, row))).toEqual(['a', 'b', 'c', 'Total']);
    expect(namesOf(await read(row, a, b, c))).toEqual(['Total', 'a', 'b', 'c']);
  });

  test.each([
    'ThreadName,TimerName,StartTime,EndTime\nGame,Total,1,2\nGame,b,3,4\nTotal,,4,6\n',
    'TimerName,ThreadName,StartTime,EndTime\nTotal,Game,1,2\nb,Game,3,4\nTotal,,4,6\n',
    'TimerName,StartTime,EndTime\nTotal,1,2\nb,3,4\nTotal,4,6\n',
    'ThreadId,TimerName,StartTime,Duration\n1,Total,1,1\n1,b,3,1\nTotal,,,2\n',
  ])('is no timing event in %j', async (text) => {
    const { tracks, sites, notes } = await importText(text);
    expect(tracks.map(({ zones }) => Array.from(zones.site, (site) => sites[site].name))).toEqual([
      ['Total', 'b'],
    ]);
    expect([...notes.skipped]).toEqual([['summary rows', 1]]);
  });
});

describe('bad input', () => {
  test.each([
    [timers, 'list of timers, which has names but no times'],
    [threads, 'list of threads'],
    ['EVENTS,FrameTime,GPU/BasePass\n,16.6,2\n', 'CsvProfiler'],
    ['TimerName,Duration\na,1\n', 'two of the columns StartTime, EndTime and Duration'],
    ['Name,Count,Incl\n,-,ms\na,1,1\n', 'line 2: its Count is "-"'],
    ['Name,Incl,Excl\na,1,1\n', 'needs the column Count'],
    [HEADER, 'a header, but no events'],
    [`${HEADER}T,a,1,soon,0\n`, 'line 2: its EndTime is "soon"'],
    [`${HEADER}T,a,"1,002",2,0\n`, 'line 2: its StartTime is "1,002"'],
    [`Name,Count,Incl\na,${'9'.repeat(400)},1\n`, 'should be a whole number below 2^53'],
    [`Name,Count,Incl\na,"9${',999'.repeat(6)}",1\n`, 'should be a whole number below 2^53'],
    [`${HEADER}T,a,1\nT,a,1,2,0`, 'line 2: it has no EndTime'],
    [`${HEADER}T,a,b,1,2,0\n`, 'line 2: it has 6 cells, but the header has 5'],
    [`${HEADER}T,a,1,2,0\nT,"a,1,2,0\nT,a,3,4,0`, 'line 3: a quote is never closed'],
  ])('names the cause (%#)', async (text, message) => {
    await expect(importText(text)).rejects.toThrow(message);
  });

  test.each(['T,b,3,4', 'T,b,3,4,', 'T,"b, '])(
    'a file that ends in %s keeps what came before',
    async (stump) => {
      const trace = await importText(`${HEADER}T,a,1,2,0\n${stump}`);
      expect([outline(trace, 'T'), trace.notes.cutShort]).toEqual([['0 a'], 'in line 3']);
    },
  );

  test.each(['', '\n'])('a name past the limit is refused, also in the last row', async (lineEnd) => {
    const text = `Name,Count,Incl\na,1,1\n${'x'.repeat(70_000)},1,1${lineEnd}`;
    await expect(importText(text)).rejects.toThrow('longer than the limit');
  });

  test.each(['9e21', '1e299', '1.79769313e+308'])('an end of %s is no time, like inf', async (end) => {
    const trace = await importText(`${HEADER}T,a,1,2,0\nT,b,3,${end},0\n`);
    expect([zonesOf(trace, 'T')[1].flags, trace.endNs]).toEqual([ZoneFlag.open, 3e9]);
  });

  test.each([`${HEADER}T,a,1,2,0\n`, 'Name,Count,Incl\na,1,1\n'])(
    'gzip that is cut after a whole row says so (%#)',
    async (text) => {
      const { notes } = await importText(gzipSync(text, { finishFlush: constants.Z_SYNC_FLUSH }));
      expect(notes.cutShort).toContain('of its gzip compression');
    },
  );
});
