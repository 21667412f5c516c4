import { Uri, workspace } from 'vscode';
import { formatAddress, type Target } from './target';

/** Runs of one name are compared, so it holds what changes the times: the arguments, and whether a debugger is on. */
export function nameOf(target: Target): string {
  switch (target.kind) {
    case 'address':
      return formatAddress(target);
    case 'program':
      return `${workspace.asRelativePath(target.path)} ${target.args}`.trim();
    case 'launch': {
      const folder = target.folder && workspace.getWorkspaceFolder(Uri.parse(target.folder));
      const name = folder && folder.index > 0 ? `${folder.name}/${target.name}` : target.name;
      return target.useDebugger ? `${name} (debugger)` : name;
    }
  }
}
