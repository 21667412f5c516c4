import { expect, test } from 'vitest';
import { BatchWriter, replay } from '../../../server/trace/importers/chrome/batch';
import { ChromeDocument } from '../../../server/trace/importers/chrome/document';
import { ChromeEvent, Span } from '../../../server/trace/importers/chrome/event';
import { ExactTime } from '../../../server/trace/importers/chrome/exact-time';
import { Budget } from '../../../server/trace/model/limits';

const plain = { ph: 'X', name: 'a', cat: 'c', pid: 1, tid: 2, ts: 1e7 + 0.5, dur: 3, id: 4, args: { n: 5 } };
const full = {
  ...plain,
  ...{ bp: 'e', id2: { local: 6 }, scope: 's', bind_id: 7, flow_in: true, flow_out: true, sf: 8, loc: 'l:9' },
  args: {
    src_file: 'f',
    line: 10,
    function: 'g',
    'Call stack': 'p',
    excluded: 'x',
    BeginNs: 11,
    EndNs: 12,
    correlation: 13,
  },
};

/** Every field, so that one that batches leave out cannot go unnoticed. */
function fieldsOf(event) {
  const shown = (value) => {
    if (value instanceof Span) return event.bytes.toString('utf8', value.start, value.end);
    return value instanceof ExactTime ? value.since(0) : value;
  };
  const names = Object.keys(event).filter((name) => !['bytes', 'view', 'texts'].includes(name));
  return Object.fromEntries(names.map((name) => [name, shown(event[name])]));
}

test('events come out of batches as they went in', () => {
  const [sent, received] = [new ChromeEvent(), new ChromeEvent()];
  const [before, after] = [[], []];
  const writer = new BatchWriter(sent);
  const document = new ChromeDocument(sent, new Budget(), () => {
    before.push(fieldsOf(sent));
    writer.add();
  });
  const file = Buffer.from(JSON.stringify([full, {}, ...Array(1500).fill(plain), full, { name: 'b' }]));
  let spare;
  for (const chunk of [
    file.subarray(0, 50),
    file.subarray(50, 500),
    file.subarray(500, -9),
    file.subarray(-9),
  ]) {
    document.write(chunk);
    const batch = writer.take(spare);
    replay(batch, received, () => after.push(fieldsOf(received)));
    spare = batch.bytes.buffer;
  }
  document.end();
  replay(writer.take(), received, () => after.push(fieldsOf(received)));

  const unset = fieldsOf(new ChromeEvent());
  expect(Object.keys(unset).filter((name) => Object.is(before[0][name], unset[name]))).toEqual([]);
  expect(after).toHaveLength(1504);
  expect([after, received.texts]).toEqual([before, sent.texts]);
});
