import { type ExtensionContext, workspace } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';

const LANGUAGES = ['c', 'cpp', 'cuda-cpp'];
/** The port that "Attach to server" in .vscode/launch.json connects to. */
const INSPECT_PORT = 6009;

export function createLanguageClient(context: ExtensionContext): LanguageClient {
  const run = { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
  // Every path, since a deleted or renamed folder is reported only under its own name.
  const watcher = workspace.createFileSystemWatcher('**');
  context.subscriptions.push(watcher);
  return new LanguageClient(
    'gpuZones',
    'GPU Zones',
    { run, debug: { ...run, options: { execArgv: [`--inspect=127.0.0.1:${INSPECT_PORT}`] } } },
    {
      documentSelector: LANGUAGES.flatMap((language) => [
        { language, scheme: 'file' },
        { language, scheme: 'untitled' },
      ]),
      synchronize: { fileEvents: watcher },
    },
  );
}
