import { InvalidArgumentError } from 'commander';
import { type Budget, budgetOf } from '../protocol/budgets';
import type { FrameRange } from '../protocol/capture';

const PERCENT = /^(\d+(?:\.\d*)?|\.\d+)%?$/;

export function parseFrameRange(text: string): FrameRange {
  const [, from, to = from] = /^(\d*)(?:\.\.(\d*))?$/.exec(text.trim()) ?? [];
  if (!from && !to) throw new InvalidArgumentError('Give frame numbers, as in 100..250, 100.. or ..250.');
  const range = { first: from ? Number(from) : 0, last: to ? Number(to) : Infinity };
  if (range.first > range.last) throw new InvalidArgumentError('The first frame comes after the last.');
  return range;
}

export function parseBudget(text: string): Budget {
  const [, subject, amount] = /^(.+)=([^=]*)$/s.exec(text.trim()) ?? [];
  if (subject === undefined)
    throw new InvalidArgumentError(
      'Give a zone or a figure of the frame, and its limit, as in gpu:shadows=2ms or frame:p99=16.7ms.',
    );
  const budget = budgetOf(subject, amount!);
  if ('mistake' in budget) throw new InvalidArgumentError(`The limit must be ${budget.mistake}.`);
  return budget;
}

export function parsePercent(text: string): number {
  const [, amount] = PERCENT.exec(text.trim()) ?? [];
  if (!amount) throw new InvalidArgumentError('Give a percentage of 0 or more, as in 10 or 2.5%.');
  return Number(amount);
}
