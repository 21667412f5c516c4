import { dirname, isAbsolute, join } from 'node:path';
import { groupBy } from '../../../collections';
import { CONFIGURATION_FILE } from '../../../protocol/diagnostics';
import type { Proposal } from '../../../protocol/unfollowed';
import type { SuspectedMarkup } from '../../index/suspected-markup/finder';
import type { RoutineFacts } from '../../solve/routine-facts';
import type { Configurations } from '../configuration/configurations';
import { isWithin } from '../paths';
import type { Report } from '../report';
import type { SourceIndex } from '../source-index';
import { proposalsFor } from './proposals';

/** Proposes configuration for the suspected markup that the analysis in `report` has not followed. */
export function survey(
  indexes: SourceIndex[],
  report: Report,
  roots: string[],
  configurations: Configurations,
): Proposal[] {
  const suspectedMarkup = new Map<string, SuspectedMarkup>();
  for (const index of indexes)
    for (const file of index.files.values()) {
      const found = index.suspectedMarkupOf(file);
      // A text that has never been saved has no place for a configuration.
      if (found && isAbsolute(file.path)) suspectedMarkup.set(file.path, found);
    }
  return proposalsFor(suspectedMarkup, {
    isFollowed: followedIn(report),
    configurationOf(path) {
      const { file, settings } = configurations.of(path);
      const root = roots.find((each) => each !== path && isWithin(path, each)) ?? dirname(path);
      return { path: file ?? join(root, CONFIGURATION_FILE), settings };
    },
  });
}

const isWrapper = ({ summary }: RoutineFacts): boolean =>
  summary.effects.some(({ uncertainty }) => !uncertainty);

/** Tells whether a place is within a call that was recognised, or within a wrapper that is understood without it. */
function followedIn(report: Report): (file: string, offset: number) => boolean {
  const routinesIn = groupBy(report.routines, ({ routine }) => [report.fileOf(routine).path]);
  return (file, offset) =>
    routinesIn(file).some((facts) => {
      const { routine, sites, unchecked } = facts;
      const at = offset - routine.origin;
      if (at < 0 || at >= routine.text.length) return false;
      // A function that is not checked has a diagnostic of its own.
      if (unchecked || isWrapper(facts)) return true;
      return sites.some(
        ({ span, uncertainty }) => uncertainty !== 'unknown' && span.start <= at && at < span.end,
      );
    });
}
