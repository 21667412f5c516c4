import { resolve } from 'node:path';
import { type ClientCapabilities, type InitializeParams, MarkupKind } from 'vscode-languageserver/node';
import { plainPath } from '../source/workspace/paths';
import { pathsOnDisk } from './open-files';

/** The features of LSP that the editor supports. The protocol says that it lacks any that it does not declare. */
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

/** The workspace's folders, from the newest of the protocol's three fields for them that the editor has filled. */
export function rootsOf(params: InitializeParams): string[] {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Older editors send nothing else.
  const { workspaceFolders, rootUri, rootPath } = params;
  if (workspaceFolders?.length) return pathsOnDisk(workspaceFolders);
  if (rootUri) return pathsOnDisk([{ uri: rootUri }]);
  return rootPath ? [plainPath(resolve(rootPath))] : [];
}
