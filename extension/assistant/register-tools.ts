import { basename } from 'node:path';
import {
  type ExtensionContext,
  LanguageModelTextPart,
  LanguageModelToolResult,
  lm,
  MarkdownString,
  Uri,
  workspace,
} from 'vscode';
import type { OpenCaptures } from '../capture/open-captures';
import { replyTo, runOf, type ToolContext, type ToolInput, TOOLS } from './tools';

export function registerAssistantTools(context: ExtensionContext, captures: OpenCaptures): void {
  const commandLine = context.asAbsolutePath('dist/cli.js');
  const now = (): ToolContext => ({
    folders: (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
    captures: [...new Set([captures.inSource ?? [], captures.all.toReversed()].flat())]
      .filter(({ uri }) => uri.scheme === 'file')
      .map(({ uri, interpretation }) => ({ path: uri.fsPath, interpretation })),
  });
  const isAtHand = (path: string): boolean =>
    workspace.getWorkspaceFolder(Uri.file(path)) !== undefined ||
    now().captures.some((each) => each.path === path);
  const asText = (text: string): MarkdownString => new MarkdownString().appendText(text);

  for (const tool of TOOLS)
    context.subscriptions.push(
      lm.registerTool<ToolInput>(`gpuZones_${tool}`, {
        prepareInvocation({ input }) {
          const { paths } = runOf(tool, input, now());
          const elsewhere = paths.filter((path) => !isAtHand(path));
          return {
            invocationMessage: asText(`Reading ${paths.map((path) => basename(path)).join(' and ')}`),
            confirmationMessages:
              elsewhere.length > 0
                ? { title: 'Read outside the workspace?', message: asText(elsewhere.join('\n')) }
                : undefined,
          };
        },
        async invoke({ input }, token) {
          const stop = new AbortController();
          token.onCancellationRequested(() => stop.abort());
          const editor = now();
          const reply = await replyTo(
            runOf(tool, input, editor),
            commandLine,
            editor.folders[0],
            stop.signal,
          );
          return new LanguageModelToolResult([new LanguageModelTextPart(reply)]);
        },
      }),
    );
}
