import assert from 'node:assert';
import { EventReader, ProtocolError } from '../../server/trace/record/event-reader';
import { literalBlock } from '../../server/trace/record/session';
import { welcomeBytes } from '../../server/trace/record/welcome';
import { PROTOCOLS } from '../../server/trace/record/versions';
import { contentsOf, RECORDINGS, recordsOf, sessionFor, survey } from '../record/exchanges';
import { sized } from '../record/stored-client.mjs';
import { anyOf, changeByte, changeField, moveBytes, upTo } from './mutations';
import type { Maker, Target } from './target';

const mutation = upTo(3, anyOf(changeField, changeByte, moveBytes));

/** A client's side of the wire, with its protocol in front. */
const exchanges = RECORDINGS.map(recordsOf).map((records) => {
  const [welcome, blocks] = [records[0].content, contentsOf(records, 'block')];
  const events = new EventReader(welcome.readUInt32LE(0));
  const expanded = blocks.map((block) => {
    const parts: Buffer[] = [];
    for (events.load(block); events.next();) parts.push(events.bytes());
    return Buffer.concat(parts);
  });
  return { welcome, blocks, expanded };
});

const onTheWire: Maker = (random) => {
  const { welcome, blocks } = random.pick(exchanges);
  return Buffer.concat([welcome, mutation(Buffer.concat(blocks.map(sized)), random)]);
};

const inTheWelcome: Maker = (random) => {
  const { welcome, blocks } = random.pick(exchanges);
  return Buffer.concat([mutation(welcome, random), ...blocks.map(sized)]);
};

const inTheEvents: Maker = (random) => {
  const { welcome, expanded } = random.pick(exchanges);
  const chosen = random.pick(expanded.filter(({ length }) => length > 16));
  const blocks = expanded.map((events) =>
    literalBlock(events === chosen ? mutation(events, random) : events),
  );
  return Buffer.concat([welcome, ...blocks.map(sized)]);
};

/** Whatever a client sends, the recorder either names a fault or stores a file that reads to its end. */
export const recorderTarget: Target = {
  name: 'recorder',
  extension: 'bin',
  makers: [onTheWire, inTheWelcome, inTheEvents, inTheEvents],
  async run(input) {
    const protocol = input.length < 4 ? 0 : input.readUInt32LE(0);
    if (!PROTOCOLS.includes(protocol)) return 'refused';
    const blocksAt = 4 + welcomeBytes(protocol, input.subarray(4));
    let opened;
    try {
      opened = sessionFor(input.subarray(0, blocksAt));
    } catch (error) {
      if (error instanceof ProtocolError) return 'refused';
      throw error;
    }
    const { session, file } = opened;
    session.receive(input.subarray(blocksAt));
    if (session.end() === 'garbled') return 'refused';
    const { cutShort, answers, queries } = await survey(file());
    assert(cutShort === undefined && answers <= queries);
    return 'read';
  },
};
