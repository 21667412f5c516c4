import { spawnSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { folderWith } from '../link/folder';
import { bundle } from '../trace/bundle';

/** The arguments with which Node runs an entry point, its grammars included. */
export async function bundleWithGrammars(entryPoint: string) {
  const { folder, script } = await bundle(entryPoint);
  const packages = resolve(import.meta.dirname, '../../node_modules');
  copyFileSync(join(packages, 'web-tree-sitter/web-tree-sitter.wasm'), join(folder, 'web-tree-sitter.wasm'));
  return [script];
}

export const preload = (code: string) => ['--import', `data:text/javascript,${encodeURIComponent(code)}`];

/** Gives a way to run `gpu-zones check` in a folder. */
export async function checkIn() {
  const command = await bundleWithGrammars('server/cli/main.ts');
  return (cwd, ...args) => {
    const options = { cwd, encoding: 'utf8' };
    const { status, stdout, stderr } = spawnSync(process.execPath, [...command, 'check', ...args], options);
    return { status, stdout, stderr };
  };
}

/** Gives a way to run `gpu-zones check` in a folder of files. */
export async function checkCommand() {
  const check = await checkIn();
  return (files, ...args) => check(folderWith(files), ...args);
}
