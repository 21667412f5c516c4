import { resolve } from 'node:path';
import { type ClientCapabilities, type InitializeParams, MarkupKind } from 'vscode-languageserver/node';
import { plainPath } from '../source/workspace/paths';
import { pathsOnDisk } from './open-files';

/** What the editor says that it understands. By the protocol, it lacks whatever it leaves unsaid. */
export class ClientAbilities {
  declared: ClientCapabilities = {};

  get announcesFolders(): boolean {
    return !!this.declared.workspace?.workspaceFolders;
  }

  get watchesFiles(): boolean {
    return !!this.declared.workspace?.didChangeWatchedFiles?.dynamicRegistration;
  }

  get takesCodeActions(): boolean {
    return !!this.declared.textDocument?.codeAction?.codeActionLiteralSupport;
  }

  get takesVersionedEdits(): boolean {
    return !!this.declared.workspace?.workspaceEdit?.documentChanges;
  }

  get showsMarkdown(): boolean {
    return !!this.declared.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown);
  }
}

/** From the newest of the protocol's three ways to name them that the editor uses. */
export function rootsOf(params: InitializeParams): string[] {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Older editors send nothing else.
  const { workspaceFolders, rootUri, rootPath } = params;
  if (workspaceFolders?.length) return pathsOnDisk(workspaceFolders);
  if (rootUri) return pathsOnDisk([{ uri: rootUri }]);
  return rootPath ? [plainPath(resolve(rootPath))] : [];
}
