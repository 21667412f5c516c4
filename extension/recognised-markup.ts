import {
  commands,
  EventEmitter,
  type ExtensionContext,
  ProgressLocation,
  Uri,
  window,
  workspace,
} from 'vscode';
import { RECOGNISED_MARKUP } from '../server/protocol/unfollowed';
import type { LanguageServer } from './language-server';

const DOCUMENT = Uri.from({ scheme: 'gpu-zones-markup', path: '/Recognised Markup' });

/** A read-only document, written afresh each time that the command runs. */
export function registerRecognisedMarkup(context: ExtensionContext, server: LanguageServer): void {
  const changed = new EventEmitter<Uri>();
  async function show(): Promise<void> {
    changed.fire(DOCUMENT);
    await window.showTextDocument(DOCUMENT, { preview: false });
  }
  context.subscriptions.push(
    changed,
    commands.registerCommand('gpuZones.showRecognisedMarkup', show),
    workspace.registerTextDocumentContentProvider(DOCUMENT.scheme, {
      onDidChange: changed.event,
      provideTextDocumentContent: () =>
        window.withProgress({ location: ProgressLocation.Window, title: 'GPU Zones: reading source' }, () =>
          server.ask<string>(RECOGNISED_MARKUP),
        ),
    }),
  );
}
