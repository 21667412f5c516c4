import {
  createConnection,
  FileChangeType,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Workspace } from '../workspace/workspace';
import { Checker } from './checker';
import { serveSourceLinks } from './source-link';
import { pathOf } from './uris';

const connection = createConnection();
const documents = new TextDocuments(TextDocument);
const workspace = new Workspace();
const checker = new Checker(connection, workspace);

connection.onInitialize(({ workspaceFolders, capabilities }) => {
  checker.roots = (workspaceFolders ?? []).map(({ uri }) => pathOf(uri));
  connection.onInitialized(() => {
    if (capabilities.workspace?.workspaceFolders) followFolders();
    checker.schedule(true);
  });
  return {
    serverInfo: { name: 'GPU Zones' },
    capabilities: {
      textDocumentSync: TextDocumentSyncKind.Incremental,
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
    },
  };
});

function followFolders(): void {
  connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
    const gone = removed.map(({ uri }) => pathOf(uri));
    checker.roots = [
      ...checker.roots.filter((root) => !gone.includes(root)),
      ...added.map(({ uri }) => pathOf(uri)),
    ];
    checker.schedule(true);
  });
}

documents.onDidChangeContent(({ document }) => {
  workspace.setDocument(pathOf(document.uri), document.getText(), document.languageId);
  checker.schedule();
});

documents.onDidClose(({ document }) => {
  workspace.closeDocument(pathOf(document.uri));
  checker.schedule();
});

connection.onDidChangeWatchedFiles(({ changes }) => {
  for (const { uri, type } of changes) {
    const need = workspace.changedOnDisk(pathOf(uri), type !== FileChangeType.Changed);
    if (need) checker.schedule(need === 'listing');
  }
});

serveSourceLinks(connection, () => checker.roots);
documents.listen(connection);
connection.listen();
