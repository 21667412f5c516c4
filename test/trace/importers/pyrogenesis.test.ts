import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pyrogenesis } from '../../../server/trace/importers/pyrogenesis';
import { hasSharedData, sharedData } from '../../shared-data';
import { messagesOf, outline, textOf } from '../perfetto-files';
import { importBytes } from '../traces';

const instant = (ns, name) => [1, ns / 1e9, name];
const enter = (ns, name) => [2, ns / 1e9, name];
const leave = (ns) => [3, ns / 1e9];
const attribute = (text) => [4, text];
const region = (from, to, name, ...inside) => [enter(from, name), ...inside.flat(), leave(to)];
const started = instant(0, 'thread start');
/** The CPU reads its clock twice at a frame's start, and the GPU once. */
const frame = (lag, number, from, to, ...inside) => [
  instant(from, '__framestart'),
  ...region(from + lag, to, 'frame', [attribute(String(number))], ...inside),
];

const data = (items) => ({ events: [[null], [...items, null]] });
const json = (threads) => ({
  threads: Object.entries(threads).map(([name, items]) => ({ name, data: data(items) })),
});
const jsonp = (threads) => `profileDataCB(${JSON.stringify(json(threads))});\n`;
const read = (text, options) => importBytes(Buffer.from(text), options);

const main = [
  started,
  ...frame(1, 7, 0, 90, region(10, 20, 'gui'), region(30, 40, 'gui')),
  ...frame(1, 8, 100, 190, region(110, 120, 'gui')),
];
const gpu = [
  started,
  ...frame(0, 7, 150, 200, region(160, 170, 'gui'), region(180, 190, 'gui')),
  ...frame(0, 9, 300, 350),
];
const capture = jsonp({ main, gpu_arb: gpu });

describe('frames', () => {
  test("have the game's numbers, and the last is partial", async () => {
    const [{ firstNumber, frames }] = (await read(capture)).frameSets;
    expect([firstNumber, [...frames.start], [...frames.partial]]).toEqual([7, [0, 100], [0, 1]]);
  });

  test('tie GPU regions to their namesakes in the CPU frame of the same number', async () => {
    const trace = await read(capture);
    expect(outline(trace)['gpu gpu_arb']).toEqual([
      'frame 150-200',
      ' gui 160-170',
      ' gui 180-190',
      'frame 300-350',
    ]);
    expect([...trace.tracks[0].submits.start]).toEqual([1, 10, 30, NaN]);
    expect(trace.notes.remarks).toEqual([]);
  });

  test('of newer versions claim no delay within the frame, and say why', async () => {
    const trace = await read(jsonp({ main, gpu }));
    expect([...trace.tracks[0].submits.start]).toEqual([1, 1, 1, NaN]);
    expect(trace.notes.remarks).toEqual([expect.stringContaining('alignment with the CPU is approximate')]);
  });

  test('that start twice on the GPU count once', async () => {
    const items = [...frame(0, 1, 0, 5), ...frame(0, 1, 10, 15), ...frame(0, 2, 20, 25)];
    expect([...(await read(JSON.stringify(data(items)))).frameSets[0].frames.start]).toEqual([0, 20]);
  });
});

describe('items', () => {
  test('give an attribute to the instant just before it, or else to the open region', async () => {
    const inside = [
      attribute('a'),
      instant(1, 'event'),
      attribute('b'),
      ...region(2, 3, 'inner'),
      attribute('c'),
    ];
    const trace = await read(jsonp({ main: region(0, 5, 'outer', inside) }));
    expect([textOf(trace, 0, 0), messagesOf(trace)]).toEqual(['a\nc', ['event: b']]);
  });

  test('decode UTF-8 that was escaped byte by byte, and leave other text alone', async () => {
    const text = jsonp({ main: [...region(0, 1, 'A'), ...region(2, 3, 'B')] })
      .replace('"A"', String.raw`"caf\u00c3\u00a9"`)
      .replace('"B"', String.raw`"caf\u00e9 ]\");"`);
    expect((await read(text)).sites.map(({ name }) => name)).toEqual(['café', 'café ]");']);
  });

  test('keep their order when the timer steps back', async () => {
    const trace = await read(jsonp({ main: [...region(500, 400, 'a'), ...region(450, 600, 'b')] }));
    expect(outline(trace)).toEqual({ 'cpu main': ['a 500-500', 'b 450-600'] });
  });

  test('may leave what a wrapped ring buffer lost, but nothing else', async () => {
    const wrapped = await read(jsonp({ main: [leave(1), ...region(2, 3, 'a')] }));
    expect([wrapped.strayEnds.length, [...wrapped.notes.skipped.values()]]).toEqual([0, [1]]);
    expect(wrapped.notes.remarks).toEqual([expect.stringContaining('wrapped')]);
    expect((await read(jsonp({ main: [started, leave(1)] }))).strayEnds.length).toBe(1);
  });

  test('of a second thread with the same name are copies, and left out', async () => {
    const trace = await read(jsonp({ a: main, b: main }).replace('"b"', '"a"'));
    expect([trace.tracks.length, [...trace.notes.skipped.keys()]]).toEqual([
      1,
      ['threads that repeat a name'],
    ]);
  });
});

describe("the server's replies", () => {
  test.each([
    ['gpu GPU', gpu],
    ['cpu main', main],
    ['cpu Thread', region(0, 1, 'task')],
  ])('to /query are told apart by their content: %s', async (track, items) => {
    expect(Object.keys(outline(await read(JSON.stringify(data(items)))))).toEqual([track]);
  });

  test('to /overview say what to fetch instead', async () => {
    await expect(read('{"threads":[{"name":"main"},{"name":"gpu"}]}')).rejects.toThrow('Fetch /download');
  });
});

test.each([
  ['with a byte-order mark', `\uFEFF${capture}`, 7],
  ['as UTF-16', Buffer.from(`\uFEFF${capture}`, 'utf16le'), 7],
  [
    'unwrapped and indented, with CRLF',
    JSON.stringify(json({ main, gpu_arb: gpu }), null, 2).replaceAll('\n', '\r\n'),
    3,
  ],
])('gives the same trace %s', async (_, content, chunkBytes) => {
  expect(await read(content, { chunkBytes })).toEqual(await read(capture));
});

test.each([
  '{"traceEvents":[]}',
  '[{"name":"a","ph":"X"}]',
  '{"events":[{"ph":"X"}]}',
  '{"threads":[{"name":"a"}],"traceEvents":[]}',
])('does not claim %s', (text) => expect(pyrogenesis.recognises(Buffer.from(text), text)).toBe(false));

describe('bad input', () => {
  test('keeps what came before a cut, wherever that is', async () => {
    for (let length = capture.indexOf('"gui"'); length < capture.lastIndexOf('}'); length += 3) {
      const trace = await read(capture.slice(0, length));
      expect([trace.notes.cutShort, trace.tracks.at(-1).name]).toEqual(['at line 1', 'main']);
    }
  });

  test('refuses a script, with its line', async () => {
    await expect(read(capture.replace('null', '\n\nprocess.exit(3)'))).rejects.toThrow(
      '0 A.D. capture is damaged: line 3 has',
    );
  });

  test('refuses a stray quote, and does not take the rest of the file for a cut', async () => {
    await expect(read('{"events":[[[2,1,"a"],\n[b"],\n[2,2,"c"],\n[2,3,"d"]]]}')).rejects.toThrow(
      'line 2 has',
    );
  });

  test.each(['1e99', '-1e299', '1e999'])('refuses the time %s, with its line', async (time) => {
    await expect(read(`{"events":[[\n[2,1,"a"],\n[3,${time}]]]}`)).rejects.toThrow(
      'line 3 has an impossible time',
    );
  });
});

test("finds every GPU region's namesake in a real capture", async () => {
  const { tracks } = await importBytes(
    readFileSync(resolve(import.meta.dirname, '../../fixtures/pyrogenesis/profile2.jsonp')),
  );
  const [{ zones, submits }, cpu] = tracks;
  expect(zones.length).toBe(300);
  expect(new Set(submits.start).size).toBe(300);
  expect(submits.start.every((time) => cpu.zones.start.includes(time))).toBe(true);
});

test.skipIf(!hasSharedData)("agrees with the game's viewer on every thread", async () => {
  const path = sharedData('traces/pyrogenesis/combat-demo');
  const expected = JSON.parse(readFileSync(`${path}.expected.json`, 'utf8'));
  const { tracks, frameSets } = await importBytes(readFileSync(`${path}.jsonp`));
  const closed = ({ name, zones, suspects }) => [name, zones.length - suspects.length];
  expect(Object.fromEntries(tracks.map(closed))).toEqual(
    Object.fromEntries(
      expected.tracks.filter(({ zones }) => zones > 0).map(({ name, zones }) => [name, zones]),
    ),
  );
  expect(frameSets[0].frames.length).toBe(expected.tracks[0].frameStarts);
});
