import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sectionNotes } from '../../../server/cli/section-notes';
import { BatchWriter, replay } from '../../../server/trace/importers/chrome/batch';
import { ChromeDocument } from '../../../server/trace/importers/chrome/document';
import { ChromeEvent } from '../../../server/trace/importers/chrome/event';
import { Budget } from '../../../server/trace/model/limits';
import { examined } from '../checks/captures';
import { outline } from '../outline';
import { importBytes } from '../traces';

const read = (json, options?) => importBytes(Buffer.from(json), options);
const plain = (name, ts) => JSON.stringify({ ph: 'X', name, pid: 1, tid: 1, ts, dur: 1 });
const between = (event) => `{"traceEvents":[${plain('a', 0)},\n${event},\n${plain('z', 9)}],"n":1}`;
const withArguments = (args) => `{"ph":"X","name":"m","pid":1,"tid":1,"ts":2,"dur":1.5,"args":{${args}}}`;
const withName = (name) => `{"ph":"X","name":"${name}","pid":1,"tid":1,"ts":2,"dur":1.5}`;

it.each([
  [withArguments('"stack": "f(): strip_";g()", "n": 1'), 'm', 'stack: f(): strip_";g()\nn: 1'],
  [withArguments('"in": ["", "12" wide"]'), 'm', 'in: ["","12\\" wide"]'],
  [withArguments('"per SM": 3,200000, "grid": [2,1]'), 'm', 'per SM: 3.200000\ngrid: [2,1]'],
  [withArguments('"use": N/A, "group": , "n": 1'), 'm', 'use: N/A\nn: 1'],
  [withArguments('"dir": "C:\\temp\\", "n": 1'), 'm', 'dir: C:\\temp\\\nn: 1'],
  [withArguments('"no colon" 1'), 'm', undefined],
  [withName('load("größe", "en")\n(1)'), 'load("größe", "en")\n(1)', undefined],
  ['{"ph":"X","name":"m","pid":1,"tid":1,"ts":2,000,"dur":1,5}', 'm', undefined],
  ['{ph":"X","name":"m","pid":1, tid": 1,"ts":2 "dur":1.5}', 'm', undefined],
])('%s is read as it was meant', async (event, name, text) => {
  const trace = await read(between(event));
  expect(outline(trace)).toEqual({ 'cpu Thread 1': ['a 0..1000', `${name} 2000..3500`, 'z 9000..10000'] });
  expect(sectionNotes(trace, trace.tracks[0].zones, 1).text).toBe(text);
  expect(examined(trace).verdicts).toEqual(['info malformed-event 1']);
});

it.each([
  '{"ph":"X","name":"m,"pid":1,"cat":"c","tid":1,"ts":2,"dur":1}',
  '{"ph":"X","name":"m","pid":1,"tid":1,"ts":2,"dur":N/A}',
  '{"ph":"X","name":"m","pid":1,"args":{"shape":[[1',
  '{"ph":"X","na',
  'Warning: the buffer is full',
])('%s costs one event', async (event) => {
  const trace = await read(between(event));
  expect(outline(trace)).toEqual({ 'cpu Thread 1': ['a 0..1000', 'z 9000..10000'] });
  expect(examined(trace).findings).toMatchObject([
    { severity: 'warning', message: "The file's syntax is broken at byte 70. That cost 1 event." },
  ]);
});

it('takes commas for thousands where a time has several', async () =>
  expect(outline(await read('[{"ph":"X","name":"m","tid":1,234,"ts":1,000,000,"dur":2,500}]'))).toEqual({
    'cpu Thread 1234': ['m 0..2500000'],
  }));

it.each([
  `{"traceName":"C:\\logs\\","traceEvents":[${plain('a', 0)}],"n":1}`,
  `{"devices":[{"name":"27" screen"}],"traceEvents":[${plain('a', 0)}]}`,
  `{"traceEvents":[${plain('a', 0)}],"traceName":"a "b" c"}`,
  `[${plain('a', 0)}]<html>`,
])('damage outside the events costs none in %s', async (json) => {
  const trace = await read(json);
  expect([outline(trace), examined(trace).verdicts]).toEqual([
    { 'cpu Thread 1': ['a 0..1000'] },
    ['info malformed-event 1'],
  ]);
});

it.each([
  [String.raw`torch\nn\functional.py(9): relu`],
  [String.raw`My Game\train.py(9): step`],
  [String.raw`D:\renders\test`],
  [String.raw`src\render.cpp:12`],
  [String.raw`failed to load\ntexture.png`, 'failed to load\ntexture.png'],
  [String.raw`C:\\new\n`, 'C:\\new\n'],
  [String.raw`caf\u00e9.png`, 'café.png'],
])('the backslashes of %s are told from escapes', async (written, name = written) =>
  expect((await read(`[${withName(written)}]`)).sites[0].name).toBe(name),
);

it('refuses a file that would be searched again and again', () =>
  expect(read(`[${'{"a":['.repeat(30_000)}`)).rejects.toThrow('too damaged'));

/** With `isBatched`, the events take the way that they take from the reading thread. */
function eventsOf(json, chunkBytes, isBatched) {
  const events = [];
  const [event, replayed] = [new ChromeEvent(), new ChromeEvent()];
  const keep = (each) => {
    const words = [each.phaseWord, each.name, each.pid, each.tid].map((word) => each.textOf(word));
    events.push([...words, each.time.since(0), each.duration.since(0), each.arguments].join('|'));
  };
  const writer = new BatchWriter(event);
  const document = new ChromeDocument(event, new Budget(), () => (isBatched ? writer.add() : keep(event)));
  const flush = () => isBatched && replay(writer.take(), replayed, () => keep(replayed));
  const bytes = Buffer.from(json);
  for (let at = 0; at < bytes.length; at += chunkBytes) {
    document.write(bytes.subarray(at, at + chunkBytes));
    flush();
  }
  const ending = document.end();
  flush();
  return { events, ...ending };
}

it('whatever happens to one event, all others survive, in chunks of any size and through a thread', () => {
  const fields = fc.record({
    ph: fc.constant('X'),
    name: fc.constantFrom('gemm', 'f<{lambda()#1}>', 'a "b"', '}', '{', '],', 'C:\\', ''),
    pid: fc.constantFrom(1, 'CUDA functions'),
    tid: fc.nat(3),
    dur: fc.constantFrom(1, 2.5),
    args: fc.constantFrom(
      {},
      { name: 'n' },
      { dims: [[1, 2], []], s: '' },
      { list: [{ name: 'a' }, { id: 2 }] },
    ),
  });
  const members = fields.chain((each) =>
    fc.shuffledSubarray(Object.entries({ ...each, ts: 0 }), { minLength: 7 }),
  );
  const inserted = fc.constantFrom(...'"\\,:{}[]\n\0é', '', '""', '\\"', 'N/A', ',5', '[[[', '{"a":', '", "');
  const edit = fc.record({ at: fc.nat(), removed: fc.constantFrom(0, 0, 1, 1, 5, Infinity), inserted });
  const layout = fc.record({
    indent: fc.constantFrom(0, 1),
    separator: fc.constantFrom(',', ', ', ',\r\n'),
    around: fc.constantFrom(['[', ']'], ['[\n', ',\n'], ['{"traceEvents":[', '],"meta":{"name":"x"}}']),
  });
  const property = fc.property(
    fc.array(members, { minLength: 2, maxLength: 5 }),
    fc.nat(),
    edit,
    layout,
    fc.integer({ min: 1, max: 200 }),
    (list, pick, { at, removed, inserted }, { indent, separator, around }, chunkBytes) => {
      const texts = list.map((each, ts) => JSON.stringify({ ...Object.fromEntries(each), ts }, null, indent));
      const fileOf = (events) => around[0] + events.join(separator) + around[1];
      const victim = pick % texts.length;
      const place = at % texts[victim].length;
      const damaged = texts[victim].slice(0, place) + inserted + texts[victim].slice(place + removed);
      // An event of which nothing is left cannot be missed.
      fc.pre(damaged.length > 1);
      const json = fileOf(texts.with(victim, damaged));

      const intact = eventsOf(fileOf(texts), Infinity, false).events;
      const whole = eventsOf(json, Infinity, false);
      expect(whole.events, json).toEqual(expect.arrayContaining(intact.toSpliced(victim, 1)));
      if (whole.events.length < intact.length)
        expect(whole.damage?.lostEvents || whole.cutShort, json).toBeTruthy();
      expect(eventsOf(json, chunkBytes, true), json).toEqual(whole);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
}, 60_000);
