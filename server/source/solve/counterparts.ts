/** Records which end-only function closes the zone of which begin-only function. */

import { memoised } from '../../collections';
import { soundsLikeBeginOf } from '../markup/name-hints';
import { callsApi, chainOf, type Mark, shareFamily } from './marks';

export const areOpposite = (first: Mark, second: Mark): boolean =>
  first.role !== second.role && shareFamily(first, second);

/**
 * An engine's `EndRange` may have a library's name and arguments while its `BeginRange` has not, so that only one of
 * them is followed to its definition. The two are still a pair, of the API that the definition uses.
 */
export function joinNamedPairs(marks: Mark[]): void {
  const isAlone = (mark: Mark): boolean => !mark.guard && !marks.some((other) => areOpposite(mark, other));
  for (const known of marks.filter(callsApi).filter(isAlone)) {
    const isItsPartner = (other: Mark): boolean => {
      const [begin, end] = known.role === 'begin' ? [known, other] : [other, known];
      return other.role !== known.role && !callsApi(other) && soundsLikeBeginOf(begin.callee, end.callee);
    };
    const { apis, handle, kept } = marks.find(isItsPartner) ?? known;
    if (handle === undefined) Object.assign(known, { apis, handle, kept });
  }
}

export class Counterparts {
  private readonly known = new Map<Mark, Set<Mark>>();
  private readonly paired = new Set<Mark>();
  private readonly unserved = new Set<Mark>();
  private readonly chains = new Map<Mark, Mark[]>();

  /** @param homeOf Where a counterpart is first looked for: in the same class, or else in the same file. */
  constructor(readonly homeOf: (mark: Mark) => string) {}

  of(mark: Mark): Mark[] {
    return [...(this.known.get(mark) ?? [])];
  }

  atHome(mark: Mark): Mark[] {
    return this.of(mark).filter((other) => this.homeOf(other) === this.homeOf(mark));
  }

  has(mark: Mark): boolean {
    return this.known.has(mark);
  }

  /** Whether some path of a caller is seen to hold both ends of its zone. */
  isPaired(mark: Mark): boolean {
    return this.paired.has(mark);
  }

  /** Whether callers pair its function with another that does nothing in this back end. */
  isUnserved(mark: Mark): boolean {
    return this.unserved.has(mark) && !this.paired.has(mark);
  }

  /** Gives `mark` a counterpart in one direction only, without joining the marks in their callees. */
  add(mark: Mark, counterpart: Mark): void {
    memoised(this.known, mark, () => new Set<Mark>()).add(counterpart);
  }

  /** Makes two marks each other's counterparts, and likewise the marks inside their callees. */
  join(first: Mark, second: Mark): void {
    this.add(first, second);
    this.add(second, first);
    this.joinCallees(first, second, false);
  }

  joinCallees(first: Mark, second: Mark, areOnOnePath: boolean): void {
    for (const mark of [...this.lend(first, second), ...this.lend(second, first)])
      if (areOnOnePath) this.paired.add(mark);
  }

  /**
   * Gives the marks inside the callees of `mark` counterparts from among those of `other`, and returns the marks that
   * got one.
   */
  private lend(mark: Mark, other: Mark): Mark[] {
    if (callsApi(mark)) return [];
    const { homeOf } = this;
    const [ours, theirs] = [this.chain(mark), this.chain(other)];
    const backEnds = new Set(ours.filter(callsApi).map(homeOf));
    // Where a call reaches several back ends, the end of one does not stand in for that of another.
    const serves = (their: Mark, our: Mark): boolean =>
      callsApi(their) &&
      shareFamily(their, our) &&
      (homeOf(their) === homeOf(our) || !backEnds.has(homeOf(their)));
    const served = new Set(ours.filter((our) => callsApi(our) && theirs.some((their) => serves(their, our))));
    for (const our of ours)
      if (callsApi(our) && !served.has(our) && backEnds.size > 1) this.unserved.add(our);
    const inner = ours.slice(1).filter((our) => this.chain(our).some((call) => served.has(call)));
    for (const our of inner) {
      const near = theirs
        .slice(1)
        .filter((their) => homeOf(their) === homeOf(our) && shareFamily(their, our));
      // A call that only may begin a zone is no excuse for an end that is written twice.
      const far = our.repeats && other.uncertainty === 'unknown' ? [] : [other];
      for (const counterpart of near.length > 0 ? near : far) this.add(our, counterpart);
    }
    return inner;
  }

  private chain(mark: Mark): Mark[] {
    return memoised(this.chains, mark, () => chainOf(mark));
  }
}
