import { dirname, isAbsolute, join } from 'node:path';
import { CONFIGURATION_FILE } from '../../../protocol/configuration-file';
import type { Proposal } from '../../../protocol/unfollowed';
import type { FrontEnd } from '../../index/front-end';
import type { Configuration } from '../configuration/configurations';
import type { Pace } from '../pace';
import { isWithin } from '../paths';
import type { Report } from '../report';
import { followedIn } from './followed';
import { type Lookalikes, lookalikesIn } from '../../index/lookalikes/lookalikes';
import { proposalsFor } from './proposals';

/** Keeps the lookalikes of a workspace current. Of a file without any, nothing is kept. */
export class Survey {
  private readonly files = new Map<string, Lookalikes>();
  private readonly stale = new Set<string>();

  constructor(
    private readonly sources: ReadonlyMap<string, { frontEnd: FrontEnd; configuration: Configuration }>,
    private readonly read: (path: string, frontEnd: FrontEnd) => string | undefined,
  ) {}

  /** The file is new, changed or gone. */
  touch(path: string): void {
    // A text that has never been saved has no place for a configuration.
    if (isAbsolute(path)) this.stale.add(path);
  }

  /** Takes the text of a file that is being read anyway. The others are read when `proposals` needs them. */
  see(path: string, text: string | undefined): void {
    if (!this.stale.delete(path)) return;
    const found = text && lookalikesIn(text, this.sources.get(path)!.frontEnd.language);
    if (found) this.files.set(path, found);
    else this.files.delete(path);
  }

  async proposals(report: Report, roots: string[], pace: Pace): Promise<Proposal[]> {
    for (const path of this.stale) {
      const frontEnd = this.sources.get(path)?.frontEnd;
      this.see(path, frontEnd && this.read(path, frontEnd));
      if (pace.isDue()) await pace.rest();
    }
    const present = new Map([...this.files].filter(([path]) => this.sources.has(path)));
    return proposalsFor(present, {
      isFollowed: followedIn(report),
      configurationOf: (path) => {
        const { file, settings } = this.sources.get(path)!.configuration;
        const root = roots.find((each) => each !== path && isWithin(path, each)) ?? dirname(path);
        return { path: file ?? join(root, CONFIGURATION_FILE), settings };
      },
    });
  }
}
