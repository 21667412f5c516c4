/** What lets a reader of SARIF recognise a result after the code around it has changed. */

import { createHash } from 'node:crypto';
import type { Report } from '../source/workspace/report';
import { shown, sourceLineReader } from './check-output';

const HASH_DIGITS = 16;
const WINDOW = 100;
const BASE = 37n;
const END_OF_FILE = '\uffff';

export function fingerprintsOf(report: Report): Record<string, string>[] {
  const sourceLine = sourceLineReader(report);
  const occurrences = new Map<string, number>();
  return report.diagnostics.map((each) => {
    const { routine } = each.finding!.at;
    const line = sourceLine(each).replace(/\s/g, '');
    const identity = JSON.stringify([each.rule, shown(each.file), routine.owner, routine.name, line]);
    const occurrence = (occurrences.get(identity) ?? 0) + 1;
    occurrences.set(identity, occurrence);
    return {
      primaryLocationLineHash: gitHubLineHash(report.fileOf(routine).text, each.start.line),
      'gpuZones/v1': `${createHash('sha256').update(identity).digest('hex').slice(0, HASH_DIGITS)}:${occurrence}`,
    };
  });
}

/**
 * A polynomial of the characters from the start of a line, and how many lines so far have had the same ones.
 * GitHub's upload action computes this too, and warns of every result that brings another value.
 */
export function gitHubLineHash(text: string, line: number): string {
  const squeezed = text.replace(/\r\n?/g, '\n').replace(/[ \t]/g, '') + END_OF_FILE + '\0'.repeat(WINDOW);
  const starts = [0];
  while (starts.length < line) starts.push(squeezed.indexOf('\n', starts.at(-1)) + 1);
  const window = squeezed.slice(starts.at(-1), starts.at(-1)! + WINDOW);
  let hash = 0n;
  for (let at = 0; at < WINDOW; at++) hash = BigInt.asUintN(64, hash * BASE + BigInt(window.charCodeAt(at)));
  return `${hash.toString(16)}:${starts.filter((start) => squeezed.startsWith(window, start)).length}`;
}
