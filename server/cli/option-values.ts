import { InvalidArgumentError } from 'commander';
import type { ZoneBudget } from '../trace/queries/budgets';
import type { FrameRange } from '../trace/queries/frame-range';

const DECIMAL = String.raw`\d+(?:\.\d*)?|\.\d+`;
/** Micro has two code points. */
const UNITS: Record<string, number> = { ns: 1, us: 1e3, '\u00b5s': 1e3, '\u03bcs': 1e3, ms: 1e6, s: 1e9 };
const BUDGET = new RegExp(String.raw`^(.+)=\s*(${DECIMAL})\s*(${Object.keys(UNITS).join('|')})$`, 'is');
const PERCENT = new RegExp(`^(${DECIMAL})%?$`);

export function parseFrameRange(text: string): FrameRange {
  const [, from, to = from] = /^(\d*)(?:\.\.(\d*))?$/.exec(text.trim()) ?? [];
  if (!from && !to) throw new InvalidArgumentError('Give frame numbers, as in 100..250, 100.. or ..250.');
  const range = { first: from ? Number(from) : 0, last: to ? Number(to) : Infinity };
  if (range.first > range.last) throw new InvalidArgumentError('The first frame comes after the last.');
  return range;
}

export function parseBudget(text: string): ZoneBudget {
  const [, zone, amount, unit = ''] = BUDGET.exec(text.trim()) ?? [];
  const unitNs = UNITS[unit.toLowerCase()];
  if (!zone || !unitNs)
    throw new InvalidArgumentError('Give a zone and a time in ns, us, ms or s, as in gpu:shadows=2ms.');
  return { zone: zone.trim(), limitNs: Math.round(Number(amount) * unitNs) };
}

export function parsePercent(text: string): number {
  const [, amount] = PERCENT.exec(text.trim()) ?? [];
  if (!amount) throw new InvalidArgumentError('Give a percentage of 0 or more, as in 10 or 2.5%.');
  return Number(amount);
}
