/** Where `summary` finds its budgets, and how it reports them. */

import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Budget, BudgetResult } from '../protocol/budgets';
import { counted } from '../trace/checks/wording';
import { foldersAbove } from '../workspace/paths';
import { count, name, time } from './text-table';

const FILE = '.gpu-zones.json';

const subjectOf = (budget: Budget): string => ('frame' in budget ? `frame:${budget.frame}` : budget.zone);

/** Adds those of the configuration that is nearest to the working directory, or else to the capture. */
export async function withConfiguredBudgets(given: Budget[], capture: string): Promise<Budget[]> {
  const file = [resolve(FILE), resolve(capture)]
    .flatMap(foldersAbove)
    .map((folder) => join(folder, FILE))
    .find(existsSync);
  if (file === undefined) return given;
  // Only now, since they bring in the schema and the rules.
  const { Configurations } = await import('../workspace/configuration/configurations');
  const { budgetsIn } = await import('../workspace/configuration/schema');
  const { placeOf } = await import('./check-output');
  const { settings, mistakes } = new Configurations().inFolder(dirname(file));
  if (mistakes[0]) throw new Error(`${placeOf(mistakes[0])}: ${mistakes[0].message}`);
  const overridden = new Set(given.map(subjectOf));
  return [...budgetsIn(settings).filter((budget) => !overridden.has(subjectOf(budget))), ...given];
}

export function budgetLine({
  name: zone,
  kind,
  figure,
  value,
  limit,
  samples,
  exceeded,
}: BudgetResult): string {
  const start = `${exceeded ? 'Over' : 'Within'} budget: ${kind}:${name(zone)}`;
  if (figure === 'hitches')
    return `${start} is ${count(value)} of ${count(limit)} (in ${counted(samples, 'frame')}).`;
  const basis = figure === 'gpu' || figure === 'cpu' ? 'median' : figure;
  return `${start} takes ${time(value)} of ${time(limit)} (${basis} of ${counted(samples, figure === 'mean' ? 'section' : 'frame')}).`;
}

export const budgetsJson = (results: BudgetResult[]): object[] =>
  results.map(({ name, kind, figure, value, limit, samples, exceeded }) => ({
    name,
    kind,
    ...(figure === 'hitches' ? { limit, count: value } : { limitNs: limit, [`${figure}Ns`]: value }),
    [figure === 'mean' ? 'sections' : 'frames']: samples,
    exceeded,
  }));
