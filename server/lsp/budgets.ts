import type { Connection } from 'vscode-languageserver/node';
import { BUDGETS_CHANGED, type ConfiguredBudgets, FIND_BUDGETS } from '../protocol/budgets';
import { budgetsIn } from '../source/workspace/configuration/schema';
import type { Workspace } from '../source/workspace/workspace';
import type { Checker } from './checker';

/** Tells the editor which budgets govern a file, and when that has changed. */
export function serveBudgets(connection: Connection, checker: Checker, workspace: Workspace): void {
  const answered = new Map<string, { paths: string[]; answer: string }>();

  function budgetsOf(paths: string[]): ConfiguredBudgets {
    const found = paths
      .map((path) => workspace.configurationOf(workspace.canonicalPathOf(path)))
      .find(({ file }) => file !== undefined);
    return { budgets: found ? budgetsIn(found.settings) : [], hasMistakes: Boolean(found?.mistakes.length) };
  }

  connection.onRequest(FIND_BUDGETS, async ({ paths }: { paths: string[] }) => {
    // Waits for a check, which reloads any configuration that was edited.
    await checker.withReport(() => undefined);
    const budgets = budgetsOf(paths);
    answered.set(JSON.stringify(paths), { paths, answer: JSON.stringify(budgets) });
    return budgets;
  });

  checker.reportListeners.push(() => {
    if ([...answered.values()].every(({ paths, answer }) => JSON.stringify(budgetsOf(paths)) === answer))
      return;
    answered.clear();
    void connection.sendNotification(BUDGETS_CHANGED);
  });
}
