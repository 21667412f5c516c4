/** Plants one fault at a time at the recognised sites of a workspace, and sees whether the check finds it. */

import { groupBy, reachable } from '../../server/collections';
import type { Diagnostic, Location } from '../../server/protocol/diagnostics';
import { type Mark, netOf, shareFamily } from '../../server/source/solve/marks';
import type { Report } from '../../server/source/workspace/report';
import type { Workspace } from '../../server/source/workspace/workspace';
import { type Edit, statementAt } from './statement';

export const KINDS = ['removed end', 'early exit', 'stray end'] as const;

export interface Mutant {
  kind: (typeof KINDS)[number];
  site: Location;
  source: string;
  edit?: Edit;
  /** Why it is not tried, if it is not. */
  leftOut?: 'no fault' | 'cannot be made';
  /** The site, and the other begins and ends of its zones. */
  zone: Location[];
}

export function mutantsOf(report: Report, workspace: Workspace): Mutant[] {
  const locate = ({ routine, span }: Mark) => report.fileOf(routine).locate(routine, span);
  const zoneOf = zoneFinder(report);
  const mutants = report.routines.flatMap(({ routine, sites, verdicts }) => {
    const { path, text: source } = report.fileOf(routine);
    const pairs = verdicts.flatMap((verdict) => verdict.pairs);
    return sites.flatMap((mark) => {
      const call = { start: routine.origin + mark.span.start, end: routine.origin + mark.span.end };
      const statement = statementAt(source, call, workspace.languageOf(path)!);
      const mutant = (kind: Mutant['kind'], edit?: Edit): Mutant => ({
        kind,
        site: locate(mark),
        source,
        edit,
        // A guard ends its zone on every way out, and only once.
        leftOut:
          mark.guard ||
          mark.uncertainty === 'temporary' ||
          (kind !== 'early exit' && switchesZones(mark, sites))
            ? 'no fault'
            : edit
              ? undefined
              : 'cannot be made',
        zone: zoneOf(mark).map(locate),
      });
      const exit = (side: 'before' | 'after') =>
        mutant('early exit', statement?.with(statement.earlyExit, side));
      if (mark.role === 'begin')
        return mark.guard || pairs.some(({ begin }) => begin === mark) ? [exit('after')] : [];
      const whole = statement?.isWhole ? statement : undefined;
      return [
        mutant('removed end', whole?.removed),
        mutant('stray end', whole?.with(whole.text, 'after')),
        ...(pairs.some(({ end }) => end === mark) ? [] : [exit('before')]),
      ];
    });
  });
  // One call gives several marks when it does several things.
  return [...new Map(mutants.map((each) => [JSON.stringify([each.kind, each.site]), each])).values()];
}

/** A call that surely ends one zone and begins the next leaves the depth as it is, however often it is made. */
function switchesZones(mark: Mark, sites: Mark[]): boolean {
  const same = sites.filter(({ span }) => span === mark.span);
  return (
    same.length > 1 &&
    same.every((each) => !each.uncertainty && !each.handle && shareFamily(each, mark)) &&
    netOf(same) === 0
  );
}

/** The zones of a mark are those that it begins or ends, itself or through the callers of its function. */
function zoneFinder({ routines }: Report): (mark: Mark) => Mark[] {
  const sites = routines.flatMap((facts) => facts.sites);
  const pairs = routines.flatMap(({ verdicts }) => verdicts.flatMap((verdict) => verdict.pairs));
  const callersOf = groupBy(sites, ({ through }) => through);
  const pairsOf = groupBy(pairs, ({ begin, end }) => [begin, end]);
  const closure = (marks: Mark[], next: (mark: Mark) => Mark[]) => [...reachable(marks, next)];
  const unpaired = sites.filter((mark) => pairsOf(mark).length === 0);
  return (mark) => {
    const calls = closure([mark], callersOf);
    const ends = closure(calls, (each) => pairsOf(each).flatMap(({ begin, end }) => [begin, end]));
    // Where no function holds both, the other end of the zone is one of those that are left over.
    const opposites = unpaired.filter((other) => other.role !== mark.role && shareFamily(other, mark));
    const isPaired = calls.some((each) => pairsOf(each).length > 0);
    return closure([...ends, ...(isPaired ? [] : opposites)], ({ through }) => through);
  };
}

/** The new warnings and errors that `mutant` causes, and whether one of them points at the edit or at its zone. */
export async function tryMutant(
  { site, source, edit, zone }: Mutant,
  workspace: Workspace,
  before: Diagnostic[],
) {
  const { start, end, text } = edit!;
  const { diagnostics } = await workspace.checkWith(
    site.file,
    source.slice(0, start) + text + source.slice(end),
  );
  const added = text.split('\n').length - source.slice(start, end).split('\n').length;
  const lineBefore = ({ file, start: { line } }: Location) =>
    file === site.file && line > site.start.line ? Math.max(line - added, site.start.line) : line;
  const isAt = (now: Location, then: Location) =>
    now.file === then.file && lineBefore(now) === then.start.line;
  const caused = diagnostics
    .filter((each) => each.severity !== 'info')
    .filter((each) => !before.some((old) => isAt(each, old) && each.rule === old.rule));
  const places = caused.flatMap((each) => [each, ...each.related]);
  return { caused, isFound: places.some((place) => zone.some((part) => isAt(place, part))) };
}
