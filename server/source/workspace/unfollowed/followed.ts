import { MultiMap } from '../../../collections';
import type { RoutineFacts } from '../../solve/routine-facts';
import type { Report } from '../report';

const isWrapper = ({ summary }: RoutineFacts): boolean => summary.effects.some(({ doubt }) => !doubt);

/** Tells whether a place is within a call that was recognised, or within a wrapper that is understood without it. */
export function followedIn(report: Report): (file: string, offset: number) => boolean {
  const byFile = new MultiMap<string, RoutineFacts>();
  for (const facts of report.routines) byFile.add(report.fileOf(facts.routine).path, facts);
  return (file, offset) =>
    byFile.get(file).some((facts) => {
      const { routine, sites, unchecked } = facts;
      const at = offset - routine.origin;
      if (at < 0 || at >= routine.text.length) return false;
      // A function that is not checked has a diagnostic of its own.
      if (unchecked || isWrapper(facts)) return true;
      return sites.some(({ span, doubt }) => doubt !== 'unknown' && span.start <= at && at < span.end);
    });
}
