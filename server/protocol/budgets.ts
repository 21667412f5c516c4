/** Budgets, as the command line and `.gpu-zones.json` both spell them. */

import type { Nanoseconds, ZoneKind } from './capture';

export const FRAME_FIGURES = ['median', 'p95', 'p99', 'max', 'gpu', 'cpu', 'hitches'] as const;
export type FrameFigure = (typeof FRAME_FIGURES)[number];

export type Budget =
  /** A name, which may have its kind in front, as in `gpu:shadows`. */
  | { zone: string; limit: Nanoseconds }
  /** A time, or a number of hitches. */
  | { frame: FrameFigure; limit: number };

export interface BudgetResult {
  name: string;
  kind: ZoneKind | 'frame';
  /** Of a zone: its 95th percentile per frame, or its mean section in an export of totals. */
  figure: FrameFigure | 'mean';
  /** Nanoseconds, or a number of hitches. */
  value: number;
  limit: number;
  /** How many frames, or sections of a mean, the value comes from. */
  samples: number;
  exceeded: boolean;
}

/** Micro has two code points. */
const UNITS: Record<string, number> = { ns: 1, us: 1e3, '\u00b5s': 1e3, '\u03bcs': 1e3, ms: 1e6, s: 1e9 };
const TIME = new RegExp(String.raw`^(\d+(?:\.\d*)?|\.\d+)\s*(${Object.keys(UNITS).join('|')})$`, 'i');
const FRAME = /^frame:(?!:)\s*(\w+)$/i;

/** Returns what is wrong with it, if it is none. */
export function budgetOf(subject: string, amount: string): Budget | { mistake: string } {
  const [, number, unit = ''] = TIME.exec(amount.trim()) ?? [];
  const limit = Math.round(Number(number) * (UNITS[unit.toLowerCase()] ?? NaN));
  const frame = FRAME_FIGURES.find((figure) => figure === FRAME.exec(subject.trim())?.[1]!.toLowerCase());
  if (frame === 'hitches')
    return /^\s*\d{1,15}\s*$/.test(amount)
      ? { frame, limit: Number(amount) }
      : { mistake: 'a number of slow frames, as in 2' };
  if (!Number.isFinite(limit)) return { mistake: 'a time in ns, us, ms or s, as in 2ms' };
  return frame ? { frame, limit } : { zone: subject.trim(), limit };
}
