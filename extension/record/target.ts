import { TRACY_PORT } from '../../server/protocol/recording';

export interface LaunchTarget {
  kind: 'launch';
  name: string;
  /** The URI of the folder whose launch.json has it. Without one it is in the workspace's or the user's settings. */
  folder?: string;
  useDebugger: boolean;
}

export interface ProgramTarget {
  kind: 'program';
  path: string;
  /** As the user typed them. */
  args: string;
  cwd: string;
}

export interface Address {
  /** By default, the machine on which the extension runs. */
  host?: string;
  port: number;
}

export interface AddressTarget extends Address {
  kind: 'address';
  isFromWorkspace?: boolean;
}

/** What can be recorded. These are stored, so a field never changes its meaning. */
export type Target = LaunchTarget | ProgramTarget | AddressTarget;

const MAX_PORT = 65_535;
const HOST_AND_PORT = /^(?:\[(?<v6>[\w:.%]+)\]|(?<name>[\w.-]*))(?::(?<port>\d+))?$/;
const BARE_IPV6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*(%\w+)?$/i;
const ARGUMENT = /(?:"[^"]*"|'[^']*'|[^\s"']+)+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;

export function needsTrust(target: Target): boolean {
  return target.kind !== 'address' || target.isFromWorkspace === true;
}

export function parsePort(text: string): number | undefined {
  const port = /^\d+$/.test(text) ? Number(text) : 0;
  return port >= 1 && port <= MAX_PORT ? port : undefined;
}

/** Takes `host`, `host:port`, `[::1]:port` or a port alone. */
export function parseAddress(typed: string): Address | undefined {
  const text = typed.trim().replace(/^\d+$/, ':$&');
  if (BARE_IPV6.test(text)) return { host: text, port: TRACY_PORT };
  const parts = HOST_AND_PORT.exec(text)?.groups;
  const port = parts?.port === undefined ? TRACY_PORT : parsePort(parts.port);
  if (!text || !parts || !port) return undefined;
  const host = (parts.v6 ?? parts.name)?.toLowerCase();
  return host && host !== 'localhost' ? { host, port } : { port };
}

export function formatAddress({ host = 'localhost', port }: Address): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/**
 * Spaces separate arguments, and quotes of either kind keep them together. Nothing else is special, so that Windows
 * paths keep their backslashes. Gives nothing if a quote is left open.
 */
export function splitArguments(text: string): string[] | undefined {
  if (text.replace(ARGUMENT, '').trim()) return undefined;
  return (text.match(ARGUMENT) ?? []).map((argument) => argument.replace(QUOTED, '$1$2'));
}
