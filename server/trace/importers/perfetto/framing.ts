/** A file is a run of packets, each a length-delimited field 1. So is the content of a compressed packet. */

import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { Malformed, tagOf } from './message';

const PACKET_TAG = tagOf(1, WireType.LengthDelimited);
const LONGEST_LENGTH_BYTES = 5;
const CONTINUES = 0x80;
/** Perfetto's own writer cannot encode a longer one. */
export const LARGEST_PACKET_BYTES = 2 ** 28;

/** Where the content of the packet at `position` lies, even beyond `bytes`. Undefined if they end in its length. */
export function packetAt(bytes: Uint8Array, position: number): { start: number; end: number } | undefined {
  if (position >= bytes.length) return undefined;
  if (bytes[position] !== PACKET_TAG) throw new Malformed('does not begin as a packet does');
  const digits = bytes.subarray(position + 1, position + 1 + LONGEST_LENGTH_BYTES);
  const last = digits.findIndex((byte) => byte < CONTINUES);
  if (last < 0 && digits.length < LONGEST_LENGTH_BYTES) return undefined;
  const length = last < 0 ? Infinity : last === 0 ? digits[0]! : Number(new BinaryReader(digits).uint64());
  if (length > LARGEST_PACKET_BYTES) throw new Malformed('has an impossible length');
  const start = position + last + 2;
  return { start, end: start + length };
}

/** Finds whole packets in pieces of any size. */
export class PacketSplitter {
  /** Where the packet starts that is being read, or else awaited. */
  position = 0;
  private parts: Uint8Array[] = [];
  private heldBytes = 0;
  private neededBytes = 0;

  get isWithinPacket(): boolean {
    return this.heldBytes > 0;
  }

  *split(piece: Uint8Array): Iterable<Uint8Array> {
    this.parts.push(piece);
    if ((this.heldBytes += piece.length) < this.neededBytes) return;
    const joined = Buffer.concat(this.parts);
    // Views of a plain array are cheaper to make than those of a Buffer.
    const bytes = new Uint8Array(joined.buffer, joined.byteOffset, joined.length);
    let used = 0;
    let packet = packetAt(bytes, used);
    for (; packet && packet.end <= bytes.length; packet = packetAt(bytes, used)) {
      yield bytes.subarray(packet.start, packet.end);
      this.position += packet.end - used;
      used = packet.end;
    }
    this.parts = [bytes.subarray(used)];
    this.heldBytes = bytes.length - used;
    this.neededBytes = packet ? packet.end - used : 0;
  }
}
