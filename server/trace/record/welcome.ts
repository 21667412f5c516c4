import { ProtocolError } from './event-reader';

/** What a client says of itself once it has accepted a protocol. */
export interface Welcome {
  protocol: number;
  nsPerTick: number;
  /** In ticks: when the client began and ended its start-up. Tracy counts time from the first. */
  initBegin: bigint;
  initEnd: bigint; /** Unix seconds. */
  startedAt: number;
  pid: number;
  program: string;
  hostInfo: string;
  /** For a client in on-demand mode: the frames that it has had, and its ticks, at the time of connecting. */
  onDemand?: { frames: number; ticks: bigint };
}

const ON_DEMAND_FLAG = 1;
const ON_DEMAND_BYTES = 16;

/** Where the fields after `initEnd` start. Older clients have their queue's delay in between. */
const restAt = (protocol: number): number => (protocol < 76 ? 32 : 24);
const REST = { startedAt: 8, pid: 24, flags: 40, program: 58, hostInfo: 122, end: 1146 };

/** The length of the welcome that starts with `head`, as far as that tells. */
export function welcomeBytes(protocol: number, head: Uint8Array): number {
  const at = restAt(protocol);
  return at + REST.end + ((head[at + REST.flags] ?? 0) & ON_DEMAND_FLAG ? ON_DEMAND_BYTES : 0);
}

export function parseWelcome(protocol: number, bytes: Buffer): Welcome {
  if (bytes.length !== welcomeBytes(protocol, bytes))
    throw new ProtocolError('the welcome message has the wrong length');
  const rest = bytes.subarray(restAt(protocol));
  const count = (at: number): number => Number(rest.readBigUInt64LE(at));
  const text = (start: number, end: number): string => rest.toString('utf8', start, end).split('\0', 1)[0]!;
  const nsPerTick = bytes.readDoubleLE(0);
  if (!(nsPerTick > 1e-6 && nsPerTick < 1e9))
    throw new ProtocolError('the welcome message has no usable clock rate');
  return {
    protocol,
    nsPerTick,
    initBegin: bytes.readBigInt64LE(8),
    initEnd: bytes.readBigInt64LE(16),
    startedAt: count(REST.startedAt),
    pid: count(REST.pid),
    program: text(REST.program, REST.hostInfo),
    hostInfo: text(REST.hostInfo, REST.end),
    onDemand:
      rest.length > REST.end
        ? { frames: count(REST.end), ticks: rest.readBigInt64LE(REST.end + 8) }
        : undefined,
  };
}
