import {
  CodeAction,
  type Command,
  commands,
  type ExtensionContext,
  type TextDocument,
  window,
  workspace,
} from 'vscode';

const APPLY_FIX = 'gpuZones.applyFix';

export function registerQuickFixes(context: ExtensionContext): void {
  context.subscriptions.push(commands.registerCommand(APPLY_FIX, (apply: () => Promise<void>) => apply()));
}

/** VS Code ignores the version in an action's edit, so the edit is held back and applied by a command that checks. */
export function boundToVersion(
  action: CodeAction | Command,
  document: TextDocument,
  version: number,
): CodeAction | Command {
  if (!(action instanceof CodeAction) || !action.edit) return action;
  const { edit, title } = action;
  async function apply(): Promise<void> {
    if (document.version === version && !document.isClosed) await workspace.applyEdit(edit);
    else
      void window.showInformationMessage(
        'The file has changed since this fix was offered. Ask for it again.',
      );
  }
  return Object.assign(action, {
    edit: undefined,
    command: { command: APPLY_FIX, title, arguments: [apply] },
  });
}
