import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChromeDocument } from '../../../server/trace/importers/chrome/document';
import { ChromeEvent } from '../../../server/trace/importers/chrome/event';
import { Budget } from '../../../server/trace/model/limits';

function read(json) {
  const event = new ChromeEvent();
  const events = [];
  const document = new ChromeDocument(event, new Budget(), () =>
    events.push([
      ...[event.phaseWord, event.category, event.name, event.pid, event.tid, event.file].map((word) =>
        event.textOf(word),
      ),
      event.time.since(0),
      JSON.parse(String(event.arguments)),
    ]),
  );
  document.write(Buffer.from(json));
  document.end();
  return events;
}

const expected = ({ ph, cat, name, pid, tid, ts = NaN, args = {} }) => [
  ...[ph, cat, name, pid, tid, args.src_file].map((value) => String(value ?? '')),
  1000 * ts,
  args,
];

test('whatever the order and spacing of keys, an event says what JSON.parse finds in it', () => {
  const text = fc.constantFrom(
    '',
    'a',
    'ab',
    'a"b',
    'a\\',
    'größe',
    'abcdefgh',
    'abcdefgi',
    'c'.repeat(600),
    null,
  );
  const id = fc.constantFrom(1, 12, 123, '1', null);
  // The same keys mean something else in `args`.
  const args = fc.dictionary(fc.constantFrom('name', 'pid', 'args', 'src_file'), text, {
    noNullPrototype: true,
  });
  const fields = {
    ph: fc.constantFrom('X', 'B'),
    cat: text,
    name: text,
    pid: id,
    tid: id,
    ts: fc.nat(),
    args,
  };
  const events = fc
    .record({ ...fields, src_file: text, other: fc.constant({ tid: [5] }) }, { requiredKeys: [] })
    .map(Object.entries)
    .chain((members) => fc.shuffledSubarray(members, { minLength: members.length }))
    .map(Object.fromEntries);
  const property = fc.property(fc.array(events, { maxLength: 30 }), fc.nat(2), (list, indent) => {
    // The second time round, every stretch is known.
    const twice = [...list, ...list];
    expect(read(JSON.stringify(twice, null, indent))).toEqual(twice.map(expected));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('arguments are read after an event that has null for them', () =>
  expect(read('[{"args":null},{"args":{"a":1}},{"ph":"X","ts":1}]')[1].at(-1)).toEqual({ a: 1 }));

test('a file may have more kinds of stretch than are remembered', { timeout: 30_000 }, () => {
  const list = Array.from({ length: 35_000 }, (_, index) => ({
    ph: 'X',
    tid: index % 2 ? index : 0,
    ts: index,
    args: { [`k${index % 2 ? 0 : index}`]: 1 },
  }));
  expect(JSON.stringify(read(JSON.stringify(list)))).toBe(JSON.stringify(list.map(expected)));
});
