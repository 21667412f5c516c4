import type { ExtensionContext } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { registerCaptureEditor } from './capture/capture-editor';
import { registerJumpToSource } from './jump-to-source';
import { createLanguageClient } from './language-client';
import { registerQuickFixes } from './quick-fixes';
import { registerRecognisedMarkup } from './recognised-markup';
import { registerManual } from './manual';

let client: LanguageClient | undefined;

export function activate(context: ExtensionContext): void {
  client = createLanguageClient(context);
  registerCaptureEditor(context, registerJumpToSource(context, client));
  registerQuickFixes(context);
  registerRecognisedMarkup(context, client);
  registerManual(context);
  // Not awaited, since a capture opens only once activation is over. The client reports its own failure.
  client.start().catch(() => undefined);
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
