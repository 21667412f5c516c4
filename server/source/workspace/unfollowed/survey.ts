import { dirname, isAbsolute, join } from 'node:path';
import { CONFIGURATION_FILE } from '../../../protocol/diagnostics';
import type { Proposal } from '../../../protocol/unfollowed';
import type { Lookalikes } from '../../index/lookalikes/lookalikes';
import type { Configurations } from '../configuration/configurations';
import { isWithin } from '../paths';
import type { Report } from '../report';
import type { SourceIndex } from '../source-index';
import { followedIn } from './followed';
import { proposalsFor } from './proposals';

/** Sets the calls that look like markup against those that `report` has followed. */
export function survey(
  indexes: SourceIndex[],
  report: Report,
  roots: string[],
  configurations: Configurations,
): Proposal[] {
  const lookalikes = new Map<string, Lookalikes>();
  for (const index of indexes)
    for (const file of index.files.values()) {
      const found = index.lookalikesOf(file);
      // A text that has never been saved has no place for a configuration.
      if (found && isAbsolute(file.path)) lookalikes.set(file.path, found);
    }
  return proposalsFor(lookalikes, {
    isFollowed: followedIn(report),
    configurationOf(path) {
      const { file, settings } = configurations.of(path);
      const root = roots.find((each) => each !== path && isWithin(path, each)) ?? dirname(path);
      return { path: file ?? join(root, CONFIGURATION_FILE), settings };
    },
  });
}
