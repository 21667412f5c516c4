/** The file that lists a project's known diagnostics. Users commit it, so every version of it must go on opening. */

import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { readSource } from '../source/workspace/files';
import { statOf } from '../source/workspace/paths';
import { writeWhole } from './write-whole';

const FORMAT = 'gpu-zones-baseline';
const VERSION = 1;

const ENTRY = z.object({
  /** From the top of the project, with forward slashes. */
  file: z.string(),
  function: z.string(),
  rule: z.string(),
  /** The line that the diagnostic stands on. */
  code: z.string(),
  /** The zones that an exit leaves open, since one `return;` looks like any other. */
  zones: z.array(z.string()).optional(),
  /** For the reader, and to tell which of several equal faults is the new one. */
  message: z.string(),
});
const HEADER = z.object({ format: z.literal(FORMAT), version: z.int().positive() });
const BODY = z.object({ diagnostics: z.array(ENTRY) });

export type Entry = z.infer<typeof ENTRY>;

export function readBaselineFile(path: string): Entry[] {
  const refusal = (cause: string): Error => new Error(`${path}: ${cause}`);
  if (!statOf(path)) throw refusal('no such file; --write-baseline makes one');
  const text = readSource(path);
  if (typeof text !== 'string') throw refusal(`cannot read it as a baseline: ${text.reason}`);
  if (!text.includes(`"${FORMAT}"`)) throw refusal('not a baseline of GPU Zones');
  if (/^<{7} /m.test(text)) throw refusal('the baseline has an unresolved merge conflict');
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw refusal(`the baseline is damaged: ${(error as Error).message}`);
  }
  const header = HEADER.safeParse(json).data;
  if (!header) throw refusal('not a baseline of GPU Zones');
  if (header.version > VERSION)
    throw refusal(`a baseline of version ${header.version} needs a later release of GPU Zones`);
  const { data, error } = BODY.safeParse(json);
  if (error) throw refusal(`the baseline is damaged at ${toDotPath(error.issues[0]!.path)}`);
  return data.diagnostics;
}

/** One entry to a line, in an order that no locale changes, so that it is easy to diff and to merge. */
export async function writeBaselineFile(path: string, entries: Entry[]): Promise<void> {
  const lines = entries.map((entry) => `\n    ${JSON.stringify(entry)}`).sort();
  const header = `"format": "${FORMAT}",\n  "version": ${VERSION}`;
  await writeWhole(path, [`{\n  ${header},\n  "diagnostics": [${lines.join(',')}\n  ]\n}\n`]);
}
