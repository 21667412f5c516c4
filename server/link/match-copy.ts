import { unicode } from '../source/unicode';
import { Confidence, type LineMatch, type SourceText } from './source-text';

/** How many distinctive lines on each side of the zone identify its place. */
const CONTEXT_LINES = 8;
/** The share of them that must have survived for the file to be the same one, edited. */
const MIN_SURVIVING_SHARE = 0.5;
/** Matches a line that can identify a place. Lone braces, `else` and imports cannot, since every file has them. */
const DISTINCTIVE_LINE = unicode(/^(?!#include|#pragma|use|import).*\w.{4}/);

type Direction = -1 | 1;
const DIRECTIONS: Direction[] = [-1, 1];

/** Follows line `index` of the capture's embedded copy into the file as it is today. */
export function matchCopy(copy: SourceText, index: number, file: SourceText): LineMatch | undefined {
  if (index >= copy.keys.length) return undefined;
  if (copy.code === file.code) {
    return { index, confidence: Confidence.Identical };
  }
  const marker = copy.keys[index];
  const unchanged = marker ? file.indicesWhere((_, at) => file.keys[at] === marker) : [];
  const [best] = [...unchanged, ...placesBesideNeighbours(copy, index, file)]
    .map((at) => ({ at, ...compareContext(copy, index, file, at) }))
    .filter(({ survivingShare }) => survivingShare >= MIN_SURVIVING_SHARE)
    .sort((a, b) => b.closeness - a.closeness || Math.abs(a.at - index) - Math.abs(b.at - index));
  return best && { index: best.at, confidence: Confidence.Strong };
}

/** Whether the file as a whole is the copy, edited. */
export function resembles(copy: SourceText, file: SourceText): boolean {
  const today = new Set(file.keys);
  const distinctive = [...new Set(copy.keys)].filter((key) => DISTINCTIVE_LINE.test(key));
  return distinctive.filter((key) => today.has(key)).length >= distinctive.length * MIN_SURVIVING_SHARE;
}

/** Where the marker would be if it was itself edited or removed: as far from a neighbour as it was. */
function placesBesideNeighbours(copy: SourceText, index: number, file: SourceText): number[] {
  return DIRECTIONS.flatMap((direction) => distinctiveLines(copy, index, direction, CONTEXT_LINES))
    .map((neighbour) => ({ was: neighbour, is: file.keys.indexOf(copy.keys[neighbour]!) }))
    .filter(({ is }) => is >= 0)
    .map(({ was, is }) => is + index - was)
    .filter((at) => at >= 0 && at < file.keys.length);
}

/** `closeness` favours the nearest lines, which tell one `ZoneScoped;` from that of the next function. */
function compareContext(
  copy: SourceText,
  index: number,
  file: SourceText,
  at: number,
): { survivingShare: number; closeness: number } {
  const sameMarker = copy.keys[index] === file.keys[at] ? 1 : 0;
  let total = 1;
  let surviving = sameMarker;
  let closeness = sameMarker;
  for (const direction of DIRECTIONS) {
    // Twice as many, to see past inserted code.
    const today = distinctiveLines(file, at, direction, 2 * CONTEXT_LINES).map((line) => file.keys[line]);
    for (const [rank, line] of distinctiveLines(copy, index, direction, CONTEXT_LINES).entries()) {
      total++;
      const rankToday = today.indexOf(copy.keys[line]);
      if (rankToday < 0) continue;
      surviving++;
      closeness += 1 / (2 + Math.max(rank, rankToday)) ** 2;
    }
  }
  return { survivingShare: surviving / total, closeness };
}

function distinctiveLines(source: SourceText, from: number, direction: Direction, count: number): number[] {
  const found: number[] = [];
  for (
    let at = from + direction;
    at >= 0 && at < source.keys.length && found.length < count;
    at += direction
  ) {
    if (DISTINCTIVE_LINE.test(source.keys[at]!)) found.push(at);
  }
  return found;
}
