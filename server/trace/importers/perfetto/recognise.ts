/** The format has no magic number, so the first packets must parse, and look like Perfetto's. */

import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { packetAt } from './framing';
import { Malformed, Message, tagOf } from './message';
import { Packet } from './schema';

/** Few enough that damage further on is reported as damage, with its place. */
const PACKETS_TRIED = 4;
const NUMBERS = [Packet.timestamp, Packet.sequence, Packet.flags, Packet.clock];
const MESSAGES = [Packet.ftrace, Packet.clockSnapshot, Packet.trackEvent, Packet.interned, Packet.track];

const tags = (fields: number[], type: WireType): number[] => fields.map((field) => tagOf(field, type));
const TELLING_TAGS = [
  ...tags([Packet.timestamp, Packet.sequence], WireType.Varint),
  ...tags([Packet.track, Packet.zlib, Packet.zstd], WireType.LengthDelimited),
];
const FOREIGN_TAGS = [...tags(NUMBERS, WireType.LengthDelimited), ...tags(MESSAGES, WireType.Varint)];
const TAB = 9;

export function isPerfetto(head: Uint8Array): boolean {
  // Text that starts with a line break can parse by chance, but it has no control bytes.
  if (!head.some((byte) => byte < TAB)) return false;
  try {
    const found = firstTags(head);
    return TELLING_TAGS.some((tag) => found.has(tag)) && !FOREIGN_TAGS.some((tag) => found.has(tag));
  } catch (error) {
    if (error instanceof Malformed) return false;
    throw error;
  }
}

function firstTags(head: Uint8Array): Set<number> {
  const found = new Set<number>();
  for (let count = 0, position = 0; count < PACKETS_TRIED; count++) {
    const packet = packetAt(head, position);
    if (!packet) break;
    const bytes = head.subarray(packet.start, packet.end);
    const message =
      packet.end > head.length ? new Message(new BinaryReader(bytes), bytes.length) : Message.of(bytes);
    for (const tag of message.tags) found.add(tag);
    position = packet.end;
  }
  return found;
}
