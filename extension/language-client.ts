import type { ExtensionContext, LogOutputChannel } from 'vscode';
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';
import type { ConfigurationMistakes } from './configuration-mistakes';
import { boundToVersion } from './quick-fixes';
import { linkToManual } from './manual';

type TextDocumentFilter = { scheme: string } & ({ language: string } | { pattern: string });

const CONFIGURATION_FILE = '/.gpu-zones.json';
/** The port that "Attach to server" in .vscode/launch.json connects to. */
const INSPECT_PORT = 6009;

/** A client for one life of the server. It leaves to `onDeath` what the user is told, and what happens next. */
export function createLanguageClient(
  context: ExtensionContext,
  log: LogOutputChannel,
  mistakes: ConfigurationMistakes,
  onDeath: () => void,
): LanguageClient {
  const run = { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
  return new LanguageClient(
    'gpuZones',
    'GPU Zones',
    { run, debug: { ...run, options: { execArgv: [`--inspect=127.0.0.1:${INSPECT_PORT}`] } } },
    {
      documentSelector: documentSelector(context),
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed() {
          onDeath();
          const message = 'The language server ended unexpectedly.';
          return { action: CloseAction.DoNotRestart, message, handled: true };
        },
      },
      middleware: {
        handleDiagnostics(uri, diagnostics, next) {
          const linked = diagnostics.map(linkToManual);
          if (uri.path.endsWith(CONFIGURATION_FILE)) mistakes.publish(uri, linked, next);
          else next(uri, linked);
        },
        async provideCodeActions(document, range, request, token, next) {
          const { version } = document;
          const actions = await next(document, range, request, token);
          return actions?.map((action) => boundToVersion(action, document, version));
        },
      },
    },
  );
}

/** The languages that activate the extension are those that it serves. */
export function documentSelector({ extension }: ExtensionContext): TextDocumentFilter[] {
  const { activationEvents } = extension.packageJSON as { activationEvents: string[] };
  const languages = activationEvents.flatMap((event) => /^onLanguage:(.+)/.exec(event)?.[1] ?? []);
  return [
    ...languages.flatMap((language) => ['file', 'untitled'].map((scheme) => ({ language, scheme }))),
    { scheme: 'file', pattern: `**${CONFIGURATION_FILE}` },
  ];
}
