import { setTimeout as sleep } from 'node:timers/promises';
import { welcomeContent } from './container';
import { ProtocolError } from './event-reader';
import { type Endpoint, Link } from './link';
import { encodeQueries } from './queries';
import { reasonOf } from './reason';
import { PROTOCOLS, releaseOf } from './versions';
import { parseWelcome, type Welcome, welcomeBytes } from './welcome';

const GREETING = Buffer.from('TracyPrf');
const STATUS = { welcome: 1, otherProtocol: 2, notAvailable: 3 };
const RETRY_MS = 20;
/** Trying these too finds the protocol of a client that we cannot record, so that the message can name it. */
const OTHER_PROTOCOLS = Array.from({ length: 160 }, (_, index) => 160 - index).filter(
  (protocol) => !PROTOCOLS.includes(protocol),
);

export interface Client {
  link: Link;
  welcome: Welcome;
  /** The content of the recording's first record. */
  content: Buffer;
}

/** Why there is no client at an endpoint, as a sentence. */
class ConnectionFailure extends Error {
  constructor(
    message: string,
    /** Whether trying again is of no use. */
    readonly isFinal: boolean,
  ) {
    super(message);
  }
}

/** This machine is both loopback addresses, since a client that keeps to loopback listens on only one. */
export const endpointsOf = (host: string | undefined, port: number): Endpoint[] =>
  (host === undefined || host === 'localhost' ? ['::1', '127.0.0.1'] : [host]).map((host) => ({
    host,
    port,
  }));

const nameOf = ({ host, port }: Endpoint): string =>
  host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;

/** Says nothing, which leaves a Tracy client as it was. */
export async function isListening(endpoints: Endpoint[]): Promise<boolean> {
  const accepts = (endpoint: Endpoint): Promise<boolean> =>
    Link.open(endpoint, AbortSignal.timeout(2000)).then(
      (link) => Boolean(link.destroy()),
      () => false,
    );
  return (await Promise.all(endpoints.map(accepts))).includes(true);
}

/**
 * Tries until a client accepts, or throws a sentence on why none will. Once `signal` is aborted it gives
 * undefined if nothing ever listened.
 */
export async function findClient(
  endpoints: () => Endpoint[],
  signal: AbortSignal,
  answerMs?: number,
): Promise<Client | undefined> {
  let lastFailure: ConnectionFailure | undefined;
  while (!signal.aborted) {
    for (const endpoint of endpoints()) {
      try {
        const client = await greet(endpoint, signal, answerMs);
        if (client) return client;
      } catch (error) {
        if (!(error instanceof ConnectionFailure)) throw error;
        if (!lastFailure?.isFinal) lastFailure = error;
      }
    }
    if (lastFailure?.isFinal) break;
    await sleep(RETRY_MS);
  }
  if (lastFailure) throw lastFailure;
  return undefined;
}

/** Tells a client that nothing will be asked, so that it can exit. */
export async function dismiss(link: Link): Promise<void> {
  link.write(encodeQueries([{ kind: 'terminate', address: 0 }]));
  await link.hangUp();
}

/** A client that refuses a protocol closes the connection and listens again. */
async function greet(
  endpoint: Endpoint,
  signal: AbortSignal,
  answerMs?: number,
): Promise<Client | undefined> {
  for (const protocol of [...PROTOCOLS, ...OTHER_PROTOCOLS]) {
    const link = await open(endpoint, signal);
    if (!link) return undefined;
    let wasSilent = false;
    const giveUp = (): void => {
      wasSilent = true;
      link.destroy();
    };
    const timer = answerMs === undefined ? undefined : setTimeout(giveUp, answerMs);
    signal.addEventListener('abort', giveUp);
    try {
      const client = await tryProtocol(link, protocol, nameOf(endpoint), () => wasSilent);
      if (client) return client;
      link.destroy();
    } catch (error) {
      link.destroy();
      throw error instanceof ProtocolError ? notTracy(nameOf(endpoint)) : error;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
    }
  }
  throw unsupported('an unknown version of Tracy');
}

async function open(endpoint: Endpoint, signal: AbortSignal): Promise<Link | undefined> {
  try {
    return await Link.open(endpoint, signal);
  } catch (error) {
    const { syscall, code } = error as NodeJS.ErrnoException;
    if (syscall === 'getaddrinfo')
      throw new ConnectionFailure(`No address was found for ${endpoint.host}.`, true);
    // A machine without IPv6 fails in several ways.
    if (code !== 'EHOSTUNREACH' && code !== 'ENETUNREACH') return undefined;
    if (endpoint.host === '::1') return undefined;
    throw new ConnectionFailure(`Cannot reach ${nameOf(endpoint)}: ${reasonOf(error)}.`, false);
  }
}

/** Undefined if the client has another protocol. */
async function tryProtocol(
  link: Link,
  protocol: number,
  place: string,
  wasSilent: () => boolean,
): Promise<Client | undefined> {
  const take = async (length: number): Promise<Buffer> => {
    const bytes = await link.readBytes(length);
    if (bytes) return bytes;
    // A client serves one profiler at a time, and leaves the next one unanswered.
    const causes =
      'Another profiler is connected to the program, or it is paused, or it is not a Tracy client';
    if (wasSilent())
      throw new ConnectionFailure(`${place} accepts a connection but does not answer. ${causes}.`, true);
    // So does a forwarded port until the program behind it has started.
    throw new ConnectionFailure(
      `${place} closes each connection without an answer, so no Tracy client is there.`,
      false,
    );
  };

  link.write(Buffer.concat([GREETING, Buffer.of(protocol, 0, 0, 0)]));
  const [status] = await take(1);
  if (status === STATUS.otherProtocol) return undefined;
  if (status === STATUS.notAvailable)
    throw new ConnectionFailure(
      `The program at ${place} has already been profiled. Start it again, or build it with TRACY_ON_DEMAND.`,
      true,
    );
  if (status !== STATUS.welcome) throw notTracy(place);
  if (!PROTOCOLS.includes(protocol)) {
    await dismiss(link);
    const release = releaseOf(protocol);
    const newer = protocol > PROTOCOLS[0]! ? `a Tracy newer than ${releaseOf(PROTOCOLS[0]!)!}` : undefined;
    throw unsupported(
      `${release ? `Tracy ${release}` : (newer ?? 'a development build of Tracy')} (protocol ${protocol})`,
    );
  }
  let bytes = await take(welcomeBytes(protocol, Buffer.alloc(0)));
  const more = welcomeBytes(protocol, bytes) - bytes.length;
  if (more > 0) bytes = Buffer.concat([bytes, await take(more)]);
  return { link, welcome: parseWelcome(protocol, bytes), content: welcomeContent(protocol, bytes) };
}

const notTracy = (place: string): ConnectionFailure =>
  new ConnectionFailure(`What listens at ${place} is not a Tracy client.`, true);

function unsupported(version: string): ConnectionFailure {
  const supported = PROTOCOLS.toReversed().map((protocol) => `${releaseOf(protocol)!} (${protocol})`);
  return new ConnectionFailure(
    `The program uses ${version}. These can be recorded: ${supported.join(', ')}.`,
    true,
  );
}
