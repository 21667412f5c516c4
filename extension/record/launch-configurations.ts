import { type DebugConfiguration, workspace, type WorkspaceFolder } from 'vscode';

export interface Launch {
  configuration: DebugConfiguration;
  folder?: WorkspaceFolder;
}

/** Those of each folder's launch.json, then those of the workspace's file and of the user's settings. */
export function launchConfigurations(): Launch[] {
  const inspect = (folder?: WorkspaceFolder): Partial<Record<string, unknown>> | undefined =>
    workspace.getConfiguration('launch', folder).inspect('configurations');
  const listed = (value: unknown, folder?: WorkspaceFolder): Launch[] =>
    (Array.isArray(value) ? (value as (Partial<DebugConfiguration> | null)[]) : [])
      .filter((entry): entry is DebugConfiguration => typeof entry?.name === 'string')
      .map((configuration) => ({ configuration, folder }));
  return [
    ...(workspace.workspaceFolders ?? []).flatMap((folder) =>
      listed(inspect(folder)?.workspaceFolderValue, folder),
    ),
    // With one folder and no workspace file, this is that folder's list again.
    ...listed(workspace.workspaceFile && inspect()?.workspaceValue),
    ...listed(inspect()?.globalValue),
  ];
}
