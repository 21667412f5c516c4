import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeRecord, FILE_HEADER, RecordingReader } from '../../server/trace/record/container';
import { EventReader } from '../../server/trace/record/event-reader';
import { Session } from '../../server/trace/record/session';
import { parseWelcome } from '../../server/trace/record/welcome';
import { storedRecords } from './stored-client.mjs';

const FOLDER = join(import.meta.dirname, '../fixtures/recordings');
const ANSWER = /^(SourceLocation|StringData|ThreadName|PlotName|FrameName|FiberName)$/;

/** Real clients' exchanges, one for each protocol. */
export const RECORDINGS = readdirSync(FOLDER).filter((name) => /^0\.[\d.]+(-on-demand)?\.zones$/.test(name));
export const recordingPath = (name) => join(FOLDER, name);
export const recordsOf = (name) => storedRecords(readFileSync(recordingPath(name)));
export const contentsOf = (records, kind) =>
  records.filter((record) => record.kind === kind).map(({ content }) => content);

/** A session that stores into memory. `hasRoom` says whether a record of the program's own fits. */
export function sessionFor(welcome, hasRoom = () => true) {
  const stored = [FILE_HEADER, encodeRecord('welcome', 0, welcome)];
  const sent = [];
  const sink = {
    append: (kind, atMs, content, mayUseReserve) =>
      (mayUseReserve || hasRoom()) && stored.push(encodeRecord(kind, atMs, content)) > 0,
  };
  const parsed = parseWelcome(welcome.readUInt32LE(0), welcome.subarray(4));
  return {
    session: new Session(parsed, sink, (bytes) => sent.push(bytes)),
    sent,
    file: () => Buffer.concat(stored),
  };
}

/** What a recording holds, short of its meaning. */
export async function survey(file) {
  const reader = new RecordingReader();
  const found = { records: 0, zones: 0, queries: 0, answers: 0, texts: [], ending: undefined };
  let events;
  for await (const record of reader.records([file])) {
    found.records++;
    if (record.kind === 'welcome') events = new EventReader(record.welcome.protocol);
    if (record.kind === 'queries') found.queries += record.queries.length;
    if (record.kind === 'end') found.ending = record.ending;
    if (record.kind !== 'block') continue;
    events.load(record.content);
    while (events.next()) {
      if (events.beginsZone) found.zones++;
      if (ANSWER.test(events.kind)) found.answers++;
      if (events.payload().length > 0) found.texts.push(events.text());
    }
  }
  return { ...found, cutShort: reader.cutShort };
}
