/** Mutations within the packets and the compression of the binary formats, which are then put together again. */

import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { payloadOf, readHeader, readPackets } from '../../server/trace/importers/utrace/container';
import { encodeRecord, FILE_HEADER } from '../../server/trace/record/container';
import { EventReader } from '../../server/trace/record/event-reader';
import { storedRecords } from '../record/stored-client.mjs';
import type { Tables } from '../trace/nsight-files';
import { uint } from '../trace/utrace-writer';
import { blockOf } from '../trace/zones-writer';
import { changeField, type Mutation, ODD_WORDS, otherNumber, rearrange } from './mutations';
import type { Random } from './random';

interface Field {
  number: number;
  type: WireType;
  /** Without its length, if it has one. */
  value: Uint8Array;
}

/** Undefined for bytes that are no protobuf message. */
function fieldsOf(bytes: Uint8Array): Field[] | undefined {
  const fields: Field[] = [];
  try {
    for (const reader = new BinaryReader(bytes); reader.pos < reader.len;) {
      const [number, type] = reader.tag();
      fields.push({
        number,
        type,
        value: type === WireType.LengthDelimited ? reader.bytes() : reader.skip(type),
      });
    }
  } catch {
    return undefined;
  }
  return fields.length > 0 ? fields : undefined;
}

function messageOf(fields: Field[]) {
  const writer = new BinaryWriter();
  for (const { number, type, value } of fields) {
    writer.tag(number, type);
    if (type === WireType.LengthDelimited) writer.bytes(value);
    else writer.raw(value);
  }
  return Buffer.from(writer.finish());
}

/** Changes one field at any depth, and keeps the lengths around it true. */
export const changeProtobuf: Mutation = (bytes, random) => {
  const fields = fieldsOf(bytes);
  if (!fields) return Buffer.from(random.pick(ODD_WORDS));
  if (random.oneIn(8)) return messageOf(rearrange(fields, random));
  const at = random.below(fields.length);
  return messageOf(fields.with(at, changedField(fields[at], random)));
};

const FIELD_NUMBERS = 66;

function changedField(field: Field, random: Random): Field {
  const { type, value } = field;
  if (random.oneIn(20)) return { ...field, number: 1 + random.below(FIELD_NUMBERS) };
  if (type === WireType.LengthDelimited)
    return { ...field, value: changeProtobuf(Buffer.from(value), random) };
  if (type !== WireType.Varint) return { ...field, value: changeField(Buffer.from(value), random) };
  const number = otherNumber(BigInt(new BinaryReader(value).int64()), random);
  return { ...field, value: new BinaryWriter().int64(BigInt.asIntN(64, number)).finish() };
}

/** Changes cells, and moves or drops rows, columns and tables. */
export function changeTables(original: Tables, random: Random): Tables {
  const tables = structuredClone(original);
  for (let count = random.few(8); count > 0; count--) {
    const name = random.pick(Object.keys(tables));
    const row = random.pick(tables[name]) ?? {};
    const column = random.pick(Object.keys(row)) ?? 'start';
    const old = row[column];
    const number = typeof old === 'bigint' || Number.isInteger(old) ? BigInt(old!) : 0n;
    if (random.oneIn(20)) delete tables[name];
    else if (random.oneIn(10)) for (const each of tables[name]) delete each[column];
    else if (random.oneIn(8)) tables[name] = rearrange(tables[name], random);
    else if (random.oneIn(4)) row[column] = random.pick([null, 0.5, 1e300, -Infinity, ...ODD_WORDS]);
    else row[column] = BigInt.asIntN(64, otherNumber(number, random));
  }
  return tables;
}

/** Gives a way to make mutants of an Unreal trace, whose packets are expanded and one of them changed. */
export async function withinUtrace(bytes: Buffer, mutation: Mutation) {
  const header = readHeader(bytes);
  const original: { stream: number; payload: Buffer }[] = [];
  await readPackets([bytes], header, (packet) => original.push({ ...packet, payload: payloadOf(packet) }));
  const withContent = original.filter(({ payload }) => payload.length > 0);

  return (random: Random) => {
    const chosen = random.pick(withContent);
    const packets = random.oneIn(6)
      ? rearrange(original, random)
      : original.map((each) =>
          each === chosen ? { ...each, payload: mutation(each.payload, random) } : each,
        );
    return Buffer.concat([
      bytes.subarray(0, header.length),
      ...packets.flatMap(({ stream, payload }) => [uint(4 + payload.length, 2), uint(stream, 2), payload]),
    ]);
  };
}

/** Gives a way to make mutants of a recording, in which events are changed or moved and the checksums stay true. */
export function withinRecording(bytes: Buffer, mutation: Mutation) {
  const records = storedRecords(bytes);
  const reader = new EventReader(records[0].content.readUInt32LE());
  const events: Buffer[] = [];
  for (const { content } of records.filter(({ kind }) => kind === 'block')) {
    const length = reader.load(content);
    const ends = [];
    while (reader.next()) ends.push(reader.payload().byteOffset + reader.payload().length);
    const window = Buffer.from(reader.payload().buffer);
    ends.forEach((end, at) =>
      events.push(Buffer.from(window.subarray(ends[at - 1] ?? ends.at(-1) - length, end))),
    );
  }
  const others = records
    .filter(({ kind }) => kind !== 'block')
    .map(({ kind, content }) => encodeRecord(kind, 0, content));

  return (random: Random) => {
    let changed = events;
    for (let count = random.few(8); count > 0; count--) {
      const at = random.below(changed.length);
      const [event = Buffer.of()] = changed.slice(at);
      // An event of another length would end the reading there.
      const mutant = Buffer.concat(
        [event.subarray(0, 1), mutation(event.subarray(1), random), event],
        event.length,
      );
      changed = random.oneIn(3) ? rearrange(changed, random) : changed.toSpliced(at, 1, mutant);
    }
    return Buffer.concat([
      FILE_HEADER,
      ...others.slice(0, -1),
      blockOf(Buffer.concat(changed)),
      ...others.slice(-1),
    ]);
  };
}
