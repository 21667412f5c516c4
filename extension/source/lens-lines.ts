import type { Uri } from 'vscode';
import type { SourceZone } from '../../server/protocol/source-link';
import { isIn } from './document-paths';
import type { RelatedWarning } from './related-warnings';
import type { LocatedZone } from './zone-places';

export interface LensLine {
  zones: SourceZone[];
  findings: Set<number>;
}

/**
 * Lists for each line, counted from 0, the zones that begin there, and the findings about them or about a warning
 * there.
 */
export function lensLines(
  uri: Uri,
  located: LocatedZone[],
  warnings: RelatedWarning[],
): Map<number, LensLine> {
  const lines = new Map<number, LensLine>();
  function at(index: number): LensLine {
    if (!lines.has(index)) lines.set(index, { zones: [], findings: new Set() });
    return lines.get(index)!;
  }

  for (const { zone, places } of located) {
    for (const { line } of places.filter((place) => isIn(place, uri))) {
      at(line - 1).zones.push(zone);
      for (const finding of zone.findings) at(line - 1).findings.add(finding);
    }
  }
  for (const { finding, diagnostic } of warnings) at(diagnostic.range.start.line).findings.add(finding);
  return lines;
}
