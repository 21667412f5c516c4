import { type Mark, netOf, shareFamily } from './marks';
import type { Pair } from './walk';

/**
 * Which end was meant for which begin. At run time an end closes the innermost zone, so one missing end
 * leaves the outermost open; partners put the blame on the zone whose end is missing.
 */
export class Partners {
  private readonly partners = new Map<Mark, Mark[]>();

  /** @param proven The pairs made on paths that balance. Layout decides for the marks in none of them. */
  constructor(proven: Pair[], marks: Mark[]) {
    for (const pair of proven) this.add(pair);
    const single = marks.filter((mark) => !this.partners.has(mark) && !mark.doubt && !mark.incidental);
    const bracket = outerBracket(single);
    if (bracket) this.add(bracket);
    const open: Mark[] = [];
    for (const mark of single.filter((each) => !this.partners.has(each))) {
      if (mark.role === 'begin') open.push(mark);
      const at = mark.role === 'end' ? open.findLastIndex((begin) => looksPaired(begin, mark)) : -1;
      if (at >= 0) this.add({ begin: open.splice(at, 1)[0]!, end: mark });
    }
  }

  of(mark: Mark): Mark[] {
    return this.partners.get(mark) ?? [];
  }

  private add({ begin, end }: Pair): void {
    this.partners.set(begin, [...new Set([...this.of(begin), end])]);
    this.partners.set(end, [...new Set([...this.of(end), begin])]);
  }
}

/** A zone that is begun first and ended last spans its function, so an end that is missing is one inside it. */
function outerBracket(marks: Mark[]): Pair | undefined {
  const [begin, end] = [marks[0], marks.at(-1)];
  if (begin?.role !== 'begin' || end?.role !== 'end' || !looksPaired(begin, end)) return undefined;
  const isShortOfEnds = netOf(marks.filter(({ layout }) => layout === begin.layout)) > 0;
  const isNested = marks[1]!.role === 'begin' && marks.at(-2)!.role === 'end';
  return isShortOfEnds && isNested ? { begin, end } : undefined;
}

const looksPaired = (begin: Mark, end: Mark): boolean =>
  shareFamily(begin, end) &&
  begin.handle === end.handle &&
  (end.handle !== undefined || begin.layout === end.layout);
