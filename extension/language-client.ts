import {
  type Diagnostic,
  type Disposable,
  type ExtensionContext,
  languages,
  type LogOutputChannel,
  type Uri,
} from 'vscode';
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';
import { CONFIGURATION_FILE } from '../server/protocol/diagnostics';
import { linkToManual } from './manual';
import { boundToVersion } from './quick-fixes';

type TextDocumentFilter = { scheme: string } & ({ language: string } | { pattern: string });

/** The port that "Attach to server" in .vscode/launch.json connects to. */
const INSPECT_PORT = 6009;

/** A client for one server process. It leaves to `onCrash` what the user is told, and what happens next. */
export function createLanguageClient(
  context: ExtensionContext,
  log: LogOutputChannel,
  mistakes: ConfigurationMistakes,
  onCrash: () => void,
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
          onCrash();
          const message = 'The language server ended unexpectedly.';
          return { action: CloseAction.DoNotRestart, message, handled: true };
        },
      },
      middleware: {
        handleDiagnostics(uri, diagnostics, next) {
          const linked = diagnostics.map(linkToManual);
          if (uri.path.endsWith(`/${CONFIGURATION_FILE}`)) mistakes.publish(uri, linked, next);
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
    { scheme: 'file', pattern: `**/${CONFIGURATION_FILE}` },
  ];
}

type Publish = (uri: Uri, diagnostics: Diagnostic[]) => void;

/** VS Code reports broken JSON in an open file itself. While it does, ours would list the same typo again. */
export class ConfigurationMistakes implements Disposable {
  private readonly files = new Map<string, { publish: () => void; isHidden: boolean }>();
  private readonly listener = languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) {
      const file = this.files.get(uri.toString());
      if (file && file.isHidden !== hasSyntaxError(uri)) file.publish();
    }
  });

  publish(uri: Uri, mistakes: Diagnostic[], next: Publish): void {
    const isHidden = hasSyntaxError(uri);
    this.files.set(uri.toString(), { isHidden, publish: () => this.publish(uri, mistakes, next) });
    next(uri, isHidden ? [] : mistakes);
  }

  dispose(): void {
    this.listener.dispose();
  }
}

const hasSyntaxError = (uri: Uri): boolean =>
  languages.getDiagnostics(uri).some(({ source }) => source === 'json' || source === 'jsonc');
