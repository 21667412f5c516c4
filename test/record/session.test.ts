import { expect, test } from 'vitest';
import { eventTypes } from '../../server/trace/record/event-table';
import { decodeQueries } from '../../server/trace/record/queries';
import { literalBlock } from '../../server/trace/record/session';
import { contentsOf, RECORDINGS, recordsOf, sessionFor, survey } from './exchanges';
import { sized } from './stored-client.mjs';

const welcome = recordsOf('0.14.0.zones')[0].content;
const types = eventTypes(82);

/** An event of protocol 82 whose fields start with these 64-bit words. */
function event(kind, words = [], text = undefined) {
  const type = types.findIndex((each) => each.kind === kind);
  const fields = Buffer.alloc(types[type].fieldBytes);
  Buffer.from(BigUint64Array.from(words, BigInt).buffer).copy(fields);
  const payload = text === undefined ? [] : [Buffer.of(text.length, 0), Buffer.from(text)];
  return Buffer.concat([Buffer.of(type), fields, ...payload]);
}
const block = (...events) => sized(literalBlock(Buffer.concat(events)));
const zone = (location) => event('ZoneBegin', [0, location]);
const asked = (sent) => decodeQueries(Buffer.concat(sent));

test.each(RECORDINGS)('asks what the real client of %s answered, however its bytes are split', (name) => {
  const records = recordsOf(name);
  const { session, sent } = sessionFor(records[0].content);
  for (const byte of Buffer.concat(contentsOf(records, 'block').map(sized))) session.receive(Buffer.of(byte));
  expect(sent).toEqual(contentsOf(records, 'queries'));
  expect([session.isDone, session.end()]).toEqual([true, 'exited']);
});

test('addresses keep all 64 bits, and each is asked for once', () => {
  const { session, sent } = sessionFor(welcome);
  const tagged = 0xb400_7fff_0000_0001n;
  session.receive(
    block(zone(tagged), zone(tagged + 1n), zone(tagged), event('MessageLiteral', [0, 0x7fff_1234_5678_20n])),
  );
  expect(asked(sent)).toEqual([
    { kind: 'sourceLocation', address: tagged },
    { kind: 'sourceLocation', address: tagged + 1n },
    { kind: 'string', address: 0x7fff_1234_5678 },
  ]);
});

test('no more is asked than the window holds, until answers come', () => {
  const { session, sent } = sessionFor(welcome);
  session.receive(block(...Array.from({ length: 5000 }, (_, index) => zone(index + 1))));
  expect(asked(sent)).toHaveLength(4096);
  session.receive(block(event('SourceLocation'), event('SourceLocation')));
  expect(asked(sent)).toHaveLength(4098);
});

test('a program that exits at once is held until its names are in', () => {
  const { session } = sessionFor(welcome);
  session.receive(block(zone(1), event('Terminate')));
  session.receive(block(event('SourceLocation', [2])));
  expect(session.isDone).toBe(false);
  session.receive(block(event('StringData', [2], 'only')));
  expect(session.isDone).toBe(true);
});

test.each(['a stop', 'a full disk'])(
  'after %s, what is stored still gets its names, and nothing else is kept',
  async (cause) => {
    let hasRoom = true;
    const { session, file } = sessionFor(welcome, () => hasRoom);
    session.receive(block(zone(1)));
    if (cause === 'a stop') session.stop();
    else hasRoom = false;
    session.receive(block(zone(7), event('SourceLocation', [2])));
    session.receive(block(zone(8), event('StringData', [2], 'first')));
    expect(session.isDone).toBe(true);
    expect(await survey(file())).toMatchObject({ zones: 1, queries: 2, answers: 2, texts: ['first'] });
  },
);

test.each([
  ['longer than any', Buffer.of(255, 255, 255, 255)],
  [
    'expands to more',
    sized(Buffer.concat([Buffer.of(0x1f, 0, 1, 0), Buffer.alloc(2000, 255), Buffer.of(0)])),
  ],
  ['unknown type 250', block(Buffer.of(250))],
  ['past the end', block(zone(1).subarray(0, 9))],
  ['past the end', block(event('FrameImageData'), Buffer.alloc(4, 255))],
  ['not asked for', block(event('StringData', [2], 'x'))],
])('a stream that breaks the protocol ends the session: %s', (fault, bytes) => {
  const { session } = sessionFor(welcome);
  session.receive(bytes);
  expect([session.fault, session.isDone, session.end()]).toEqual([
    expect.stringContaining(fault),
    true,
    'garbled',
  ]);
});
