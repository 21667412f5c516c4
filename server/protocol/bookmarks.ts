import type { TimeRange } from './capture';
import type { SectionIdentity } from './identity';

/** A place in one run, with the user's note. A moment begins and ends at once. */
export interface Bookmark extends TimeRange {
  id: string;
  note: string;
  /** For one on a zone. A repair may move the zone, and the bookmark then goes with it. */
  section?: SectionIdentity;
}
