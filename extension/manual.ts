import { posix } from 'node:path';
import { commands, type Diagnostic, type ExtensionContext, Uri } from 'vscode';

const SHOW_MANUAL = 'gpuZones.showManual';

export function registerManual({ subscriptions, extensionUri }: ExtensionContext): void {
  const show = (page = 'README.md', fragment = ''): Thenable<unknown> =>
    commands.executeCommand(
      'markdown.showPreviewToSide',
      Uri.joinPath(extensionUri, 'docs', page).with({ fragment }),
    );
  subscriptions.push(commands.registerCommand(SHOW_MANUAL, show));
}

/** The server links to a file of the manual, which would open as plain text and at its top. */
export function linkToManual(diagnostic: Diagnostic): Diagnostic {
  const { code } = diagnostic;
  if (typeof code === 'object') {
    const query = JSON.stringify([posix.basename(code.target.path), code.target.fragment]);
    code.target = Uri.from({ scheme: 'command', path: SHOW_MANUAL, query });
  }
  return diagnostic;
}
