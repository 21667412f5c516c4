/** Globs for the changes on disk that can matter. A build's objects, logs and assets match none of them. */

import { basename } from 'node:path';
import { CONFIGURATION_FILE } from '../../protocol/diagnostics';
import { FRONT_ENDS } from '../index/front-ends';
import { foldersAbove } from './paths';

const LONGEST_FOLDER_NAME = 32;
const EXTENSIONS = FRONT_ENDS.flatMap(({ extensions }) => extensions);

const anyOf = (names: string[]): string => `**/{${names.join()}}`;
const inAnyCase = (text: string): string =>
  text.replace(/[a-z]/g, (each) => `[${each}${each.toUpperCase()}]`);

export const READABLE_FILES = anyOf([
  ...EXTENSIONS.map((extension) => `*.${inAnyCase(extension)}`),
  CONFIGURATION_FILE,
  '.gitignore',
]);

/**
 * A folder that is moved or deleted is reported under its own name alone, and a glob cannot ask for folders.
 * So this takes the names without a dot, and those of the folders that hold `files`.
 */
export function foldersGlob(files: string[]): string {
  const undotted = Array.from({ length: LONGEST_FOLDER_NAME }, (_, index) => '[!.]'.repeat(index + 1));
  const others = [...new Set(files.flatMap(foldersAbove).map((folder) => basename(folder)))]
    .filter((name) => name.includes('.') || name.length > LONGEST_FOLDER_NAME)
    .map((name) => name.replace(/[^\w. -]/g, '?'));
  return anyOf([...undotted, ...others.sort()]);
}
