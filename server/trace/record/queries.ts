import { type Address, toAddress } from './event-reader';

/** What a server can ask a client. These have the same numbers in every protocol. */
const QUERY_NUMBERS = {
  terminate: 0,
  string: 1,
  threadName: 2,
  sourceLocation: 3,
  plotName: 4,
  frameName: 5,
  fiberName: 7,
};

export type QueryKind = keyof typeof QUERY_NUMBERS;

/**
 * A client answers in the order of asking. Each answer repeats the address, except `SourceLocation`: that one
 * belongs to the oldest `sourceLocation` query that has no answer yet.
 */
export interface Query {
  kind: QueryKind;
  /** For a thread's name, its id. */
  address: Address;
}

export const QUERY_BYTES = 13;

const KINDS = new Map(Object.entries(QUERY_NUMBERS).map(([kind, number]) => [number, kind as QueryKind]));

export function encodeQueries(queries: Query[]): Buffer {
  const bytes = Buffer.alloc(queries.length * QUERY_BYTES);
  queries.forEach(({ kind, address }, index) => {
    bytes[index * QUERY_BYTES] = QUERY_NUMBERS[kind];
    bytes.writeBigUInt64LE(BigInt(address), index * QUERY_BYTES + 1);
  });
  return bytes;
}

export function decodeQueries(bytes: Buffer): Query[] {
  const queries: Query[] = [];
  for (let at = 0; at + QUERY_BYTES <= bytes.length; at += QUERY_BYTES) {
    const kind = KINDS.get(bytes[at]!);
    if (kind) queries.push({ kind, address: toAddress(bytes.readBigUInt64LE(at + 1)) });
  }
  return queries;
}
