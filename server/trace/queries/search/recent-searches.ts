import type { Trace } from '../../model/trace';
import type { TrackLayout } from '../timeline/track-layout';
import { Matches } from './matches';

/** While the user types, the page may still ask for a view of the text before. */
const KEPT = 2;

/** Keeps the matches of the last searches, which every view and every step asks for again. */
export class RecentSearches {
  private recent: { text: string; matches: Matches }[] = [];

  constructor(
    private readonly trace: Trace,
    private readonly layouts: TrackLayout[],
  ) {}

  matchesOf(text: string): Matches {
    const known = this.recent.find((search) => search.text === text);
    const latest = known ?? { text, matches: new Matches(this.trace, this.layouts, text) };
    this.recent = [latest, ...this.recent.filter((search) => search !== known)].slice(0, KEPT);
    return latest.matches;
  }
}
