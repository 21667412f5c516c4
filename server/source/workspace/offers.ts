import { MultiMap } from '../../collections';
import type { Routine } from '../index/zone-program';
import type { Offer } from '../solve/offers';

const keyOf = ({ name, sign, isPointer, qualifier, effect }: Offer): string =>
  JSON.stringify([
    name,
    sign,
    isPointer,
    qualifier,
    { ...effect, apis: effect?.apis.map(({ title }) => title) },
  ]);

/** What routines have said of names that they do not define. It stands still while a solution is worked out. */
export class Offers {
  private all: Offer[] = [];
  private byName = new MultiMap<string, Offer>();

  named(name: string): readonly Offer[] {
    return this.byName.get(name);
  }

  madeBy(isMaker: (routine: Routine) => boolean): Offer[] {
    return this.all.filter(({ routine }) => isMaker(routine));
  }

  /** Returns whether anything has changed. An offer that has not keeps its object, and so do the answers about it. */
  replace(offers: Offer[]): boolean {
    const isSame = (a: Offer, b: Offer): boolean => a.routine === b.routine && keyOf(a) === keyOf(b);
    const before = this.all;
    this.all = offers.map((offer) => this.named(offer.name).find((old) => isSame(old, offer)) ?? offer);
    this.byName = new MultiMap();
    for (const offer of this.all) this.byName.add(offer.name, offer);
    return (
      before.length !== offers.length ||
      before.some((old) => !this.named(old.name).some((offer) => isSame(old, offer)))
    );
  }
}
