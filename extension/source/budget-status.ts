import { type ExtensionContext, StatusBarAlignment, Uri, window, workspace } from 'vscode';
import type { BudgetVerdict } from '../../server/protocol/budgets';
import { CONFIGURATION_FILE } from '../../server/protocol/diagnostics';
import type { CaptureDocument } from '../capture/capture-document';
import type { OpenCaptures } from '../capture/open-captures';
import { budgetsWording } from './budget-wording';
import type { Budgets } from './budgets';

/** Sums up all budgets in the status bar. The frame's, and those of zones that are gone, have no line in the source. */
export function registerBudgetStatus(
  context: ExtensionContext,
  captures: OpenCaptures,
  budgets: Budgets,
): void {
  const item = window.createStatusBarItem('budgets', StatusBarAlignment.Left);
  item.name = 'GPU Zones: Budgets';
  let latest: Promise<BudgetVerdict[]> | undefined;

  async function update(): Promise<void> {
    const capture = captures.inSource;
    // The language server and the capture's process each report their own failure.
    const asked = (latest = capture && budgets.judge(capture, placesOf(capture)).catch(() => []));
    // An old verdict must not stand beside the name of another capture.
    item.hide();
    const verdicts = await asked;
    if (asked !== latest || !verdicts?.length) return;
    const { title, tooltip } = budgetsWording(verdicts);
    item.text = title;
    item.tooltip = tooltip;
    item.accessibilityInformation = { label: tooltip };
    item.show();
  }

  const refresh = (): void => void update();
  context.subscriptions.push(item, captures.onDidChange(refresh), budgets.onDidChange(refresh));
}

/** Where `gpu-zones summary` would look, if it were run in the workspace's folder. */
function placesOf({ uri }: CaptureDocument): string[] {
  const folder = workspace.getWorkspaceFolder(uri) ?? workspace.workspaceFolders?.[0];
  return [...(folder ? [Uri.joinPath(folder.uri, CONFIGURATION_FILE)] : []), uri].map(({ fsPath }) => fsPath);
}
