import type { LimitVerdict } from '../../server/protocol/limit';
import { formatDuration } from '../../webview/format';
import type { Run } from './runs-store';

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const LIMITS = new Map<string | undefined, string>([
  ['gpu', 'GPU-bound'],
  ['cpu', 'CPU-bound'],
  ['serial', 'serial'],
  ['paced', 'paced'],
] satisfies [LimitVerdict, string][]);

/** As in "14:02", with the date if that is not today's, and with seconds if another run has the same minute. */
export function timeOf(run: Run, all: Run[], now = new Date()): string {
  const minuteOf = ({ startedAt }: Run): number => Math.floor(startedAt / 60_000);
  const sharesMinute = all.some((other) => other.path !== run.path && minuteOf(other) === minuteOf(run));
  const time = new Date(run.startedAt);
  return time.toLocaleString('en-US', {
    ...CLOCK,
    ...(sharesMinute && { second: '2-digit' }),
    ...(time.toDateString() !== now.toDateString() && { month: 'short', day: 'numeric' }),
    ...(time.getFullYear() !== now.getFullYear() && { year: 'numeric' }),
  });
}

export const labelOf = (run: Run, all: Run[]): string => run.name ?? timeOf(run, all);

/** As in "since 14:02". A pinned base may well be the later run. */
export function sinceBase(base: Run, own: Run | undefined, all: Run[]): string {
  const word = own && own.startedAt > base.startedAt ? 'since' : 'against';
  return `${word} ${base.name === undefined ? timeOf(base, all) : `“${base.name}”`}`;
}

/** As in "16.7 ms · GPU-bound", once the run has been opened. */
export function figuresOf({ frameNs, limit }: Run): string[] {
  return frameNs === undefined ? [] : [formatDuration(frameNs), LIMITS.get(limit) ?? []].flat();
}

export function sizeOf(runs: Run[]): string {
  const bytes = runs.reduce((sum, run) => sum + run.bytes, 0);
  const [size, unit] = bytes >= 1e9 ? [1e9, 'GB'] : bytes >= 1e6 ? [1e6, 'MB'] : [1e3, 'kB'];
  return `${Number((bytes / size).toPrecision(3))} ${unit}`;
}
