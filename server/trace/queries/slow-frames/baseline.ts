import type { FrameRange } from '../../../protocol/capture';

/** Fewer frames before a stretch are the start-up, or the queue filling. */
const FEWEST_FRAMES = 10;
/** More would settle nothing further, and may be of another scene. */
const MOST_FRAMES = 500;

const countOf = ({ first, last }: FrameRange): number => last - first + 1;

/** The frames next to a stretch that are in no other: those before it, unless they are too few. */
export function baselineOf(
  stretch: FrameRange,
  stretches: FrameRange[],
  all: FrameRange,
): FrameRange | undefined {
  const earlier = stretches.filter(({ last }) => last < stretch.first).map(({ last }) => last + 1);
  const later = stretches.filter(({ first }) => first > stretch.last).map(({ first }) => first - 1);
  const before = {
    first: Math.max(all.first, stretch.first - MOST_FRAMES, ...earlier),
    last: stretch.first - 1,
  };
  const after = { first: stretch.last + 1, last: Math.min(all.last, stretch.last + MOST_FRAMES, ...later) };
  const baseline =
    countOf(before) >= Math.min(FEWEST_FRAMES, countOf(after)) && countOf(before) > 0 ? before : after;
  return countOf(baseline) > 0 ? baseline : undefined;
}
