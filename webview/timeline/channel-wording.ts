import { Activity, type ValueUnit } from '../../server/protocol/channels';
import { formatDuration } from '../format';
import type { Span } from './channels';

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
const BYTE_STEP = 1024;
const SUFFIXES = { number: '', percent: '%', watts: ' W' };

/** Whole numbers keep all their digits, since they are mostly counts. */
const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const fractional = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 4 });
const formatNumber = (value: number): string => (Math.abs(value) >= 1000 ? whole : fractional).format(value);

export function formatValue(value: number, unit: ValueUnit): string {
  if (unit !== 'bytes') return formatNumber(value) + SUFFIXES[unit];
  const power = Math.max(
    BYTE_UNITS.findLastIndex((_, step) => Math.abs(value) >= BYTE_STEP ** step),
    0,
  );
  return `${formatNumber(value / BYTE_STEP ** power)} ${BYTE_UNITS[power]}`;
}

export function formatValueRange(low: number, high: number, unit: ValueUnit): string {
  return low === high ? formatValue(low, unit) : `${formatValue(low, unit)} to ${formatValue(high, unit)}`;
}

export function describeContention(blockedNs: number): string {
  return blockedNs > 0
    ? `Threads waited ${formatDuration(blockedNs)} for each other in all`
    : 'No thread waited for another';
}

const ACTIVITIES: Record<Activity, { label: string; explanation?: string }> = {
  [Activity.holding]: { label: 'Holds' },
  [Activity.holdingShared]: { label: 'Holds, shared' },
  [Activity.acquiring]: { label: 'Acquires', explanation: 'No other thread is known to hold it.' },
  [Activity.blocked]: { label: 'Waits' },
  [Activity.running]: { label: 'Runs' },
  [Activity.ready]: { label: 'Ready', explanation: 'It has been woken, and waits for a processor.' },
  [Activity.preempted]: {
    label: 'Pre-empted',
    explanation: 'It could run, but its processor went to another thread.',
  },
  [Activity.waiting]: { label: 'Sleeps', explanation: 'It waits for a lock, an event or a timer.' },
  [Activity.uninterruptible]: {
    label: 'Waits in the kernel',
    explanation: 'Usually for a disk, a page of memory or a driver.',
  },
  [Activity.switchedOut]: { label: 'Switched out', explanation: 'Its thread runs another fiber.' },
  [Activity.stopped]: { label: 'Not running', explanation: 'The capture does not say why.' },
};

export function labelOf({ activity, other }: Pick<Span, 'activity' | 'other'>): string {
  const { label } = ACTIVITIES[activity];
  if (other === undefined) return label;
  return activity === Activity.blocked ? `${label} for ${other}` : `${label}, woken by ${other}`;
}

export function explanationOf({ activity, other }: Span): string | undefined {
  if (other === undefined) return ACTIVITIES[activity].explanation;
  return activity === Activity.blocked
    ? `${other} held the lock for the largest part of this wait.`
    : `The wake-up came from the processor that ran ${other}. A timer that fires there looks the same.`;
}
