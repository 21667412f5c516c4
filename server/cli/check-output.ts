/** What the formats of `check` have in common. */

import { relative, sep } from 'node:path';
import type { Diagnostic, Location } from '../protocol/diagnostics';
import type { Lines } from '../source/index/lines';
import type { Report } from '../source/workspace/report';

export const isErrorOrWarning = ({ severity }: Diagnostic): boolean =>
  severity === 'error' || severity === 'warning';

export const shown = (path: string): string => relative('.', path).replaceAll(sep, '/') || '.';

export const placeOf = ({ file, start }: Location): string => `${shown(file)}:${start.line}:${start.column}`;

/** Gives the first line of a location as it was checked, whatever has become of the file since. */
export function sourceLineReader(report: Report): (location: Location) => string {
  const places = report.diagnostics.flatMap(({ finding }) => (finding ? [finding, ...finding.related] : []));
  const files = new Map<string, Lines>();
  for (const { path, lines } of places.map(({ at }) => report.fileOf(at.routine))) files.set(path, lines);
  return ({ file, start }) => files.get(file)?.line(start.line) ?? '';
}
