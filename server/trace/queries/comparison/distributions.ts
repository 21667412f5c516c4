import type { Nanoseconds } from '../../../protocol/capture';
import type { Distributions, Judgement } from '../../../protocol/comparison';
import { quantile, type Spread } from './spread';

const BINS = 32;
/** The share at either end that may fall off the scale, so that one stall does not squeeze the rest into a bin. */
const TAIL = 0.05;
/** The scale reaches beyond the bulk of the samples by this share of their width. */
const MARGIN = 0.1;
/** The scale reaches this many times the noise to either side, so that no change within it looks large. */
const NOISES_SHOWN = 2;

export function distributionsOf(judgement: Judgement, base?: Spread, next?: Spread): Distributions {
  const scale = scaleOf(judgement, [base?.sketch ?? [], next?.sketch ?? []]);
  return {
    ...scale,
    base: base ? binned(base.sketch, scale) : [],
    next: next ? binned(next.sketch, scale) : [],
  };
}

type Scale = Pick<Distributions, 'fromNs' | 'toNs'>;

function scaleOf({ baseNs, newNs, noiseNs }: Judgement, sketches: Nanoseconds[][]): Scale {
  const reachNs = NOISES_SHOWN * (noiseNs ?? 0);
  const shown = [
    ...[baseNs, newNs].flatMap((figure) => (figure === null ? [] : [figure - reachNs, figure + reachNs])),
    ...sketches.flatMap((sketch) =>
      sketch.length > 0 ? [quantile(sketch, TAIL), quantile(sketch, 1 - TAIL)] : [],
    ),
  ];
  if (shown.length === 0) return { fromNs: 0, toNs: 0 };
  const [least, most] = [Math.min(...shown), Math.max(...shown)];
  const marginNs = Math.ceil(MARGIN * (most - least || most || 1));
  return { fromNs: Math.max(0, least - marginNs), toNs: most + marginNs };
}

function binned(sketch: Nanoseconds[], { fromNs, toNs }: Scale): number[] {
  const counts = new Array<number>(BINS).fill(0);
  for (const sample of sketch) {
    const bin = Math.floor((BINS * (sample - fromNs)) / (toNs - fromNs));
    if (bin >= 0 && bin < BINS) counts[bin]!++;
  }
  return counts.map((count) => count / sketch.length);
}
