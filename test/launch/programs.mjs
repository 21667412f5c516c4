import { resolve } from 'node:path';
import spawn from 'cross-spawn';
import which from 'which';

export const projectRoot = resolve(import.meta.dirname, '../..');

/** The full path of the first of `names` that is on PATH, or undefined. */
export const findOnPath = (...names) =>
  names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);

/** Runs a program to its end in the project's root, and tells whether it succeeded. */
export function run(program, args, options = {}) {
  const { status, error } = spawn.sync(program, args, { cwd: projectRoot, stdio: 'inherit', ...options });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  return status === 0;
}

export const npmRun = (script, ...args) => run('npm', ['run', '--silent', script, '--', ...args]);

/** A program that is neither here nor to be had. The message says how to get it. */
export class MissingProgram extends Error {}
