/** The frame time that the user aims for. */

import type { Nanoseconds } from '../../server/protocol/capture';
import type { Limit } from '../../server/protocol/limit';
import { SECOND } from '../format';

export interface Target {
  value: number;
  unit: 'Hz' | 'ms';
}

const NS_PER_MS = 1e6;
const RANGE = { fromNs: 1e3, toNs: 3600 * SECOND.ns };
/** A median this close to the target means that something, such as vsync, holds the program to it. */
const PACED_WITHIN = 0.02;
/** Half the frames of a program under vsync or a limiter are a little long, and none of those is late. */
export const PACED_JITTER = 0.1;

const UNITS: Partial<Record<string, Target>> = {
  hz: { value: 1, unit: 'Hz' },
  fps: { value: 1, unit: 'Hz' },
  s: { value: 1000, unit: 'ms' },
  ms: { value: 1, unit: 'ms' },
  us: { value: 0.001, unit: 'ms' },
  µs: { value: 0.001, unit: 'ms' },
};

export function timeOf({ value, unit }: Target): Nanoseconds {
  return unit === 'Hz' ? SECOND.ns / value : value * NS_PER_MS;
}

export const formatTarget = ({ value, unit }: Target): string => `${value} ${unit}`;

/** Such as "144 fps" or "8,3 ms". A number alone is in `bareUnit`. */
export function parseTarget(text: string, bareUnit: Target['unit']): Target | undefined {
  const [, digits, symbol] = /^(\d*[.,]?\d+)\s*(\D*)$/.exec(text.trim()) ?? [];
  const one = UNITS[(symbol || bareUnit).toLowerCase()];
  if (!digits || !one) return undefined;
  const value = Number((Number(digits.replace(',', '.')) * one.value).toPrecision(6));
  const target = { value, unit: one.unit };
  return timeOf(target) >= RANGE.fromNs && timeOf(target) <= RANGE.toNs ? target : undefined;
}

export function isPaced(target: Target, medianNs: Nanoseconds): boolean {
  return Math.abs(medianNs / timeOf(target) - 1) <= PACED_WITHIN;
}

/** The rate that paces the program, if one does. Any other guess would move with a regression, and hide it. */
export function measuredTarget({ verdict, frameNs }: Limit): Target | undefined {
  return verdict === 'paced'
    ? { value: Number((SECOND.ns / frameNs).toPrecision(3)), unit: 'Hz' }
    : undefined;
}

/** A longer frame misses the target. */
export function longestOnTarget(target: Target, medianNs: Nanoseconds): Nanoseconds {
  return timeOf(target) * (isPaced(target, medianNs) ? 1 + PACED_JITTER : 1);
}
