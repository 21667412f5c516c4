import { ambiguousEnd } from './ambiguous-end';
import type { Check } from './check';
import { clampedAfterSpike } from './clamped-after-spike';
import { clockSkew } from './clock-skew';
import { contextExhaustion } from './context-exhaustion';
import { crossThreadZone } from './cross-thread-zone';
import { depthGrowth } from './depth-growth';
import { gapBetweenFrames } from './gap-between-frames';
import { impossibleDuration } from './impossible-duration';
import { lateEnd } from './late-end';
import { malformedEvent } from './malformed-event';
import { mispairedZones } from './mispaired-zones';
import { otherClock } from './other-clock';
import { overlappingZones } from './overlapping-zones';
import { roundedStarts } from './rounded-starts';
import { truncatedCapture } from './truncated-capture';
import { unclosedZone } from './unclosed-zone';
import { unmatchedEnd } from './unmatched-end';
import { unresolvedTimestamp } from './unresolved-timestamp';

/**
 * The checks, in the order in which they run. A zone is reported only by the first check that finds it, so the check
 * for a cause must come before the checks for its symptoms.
 */
export const CHECKS: Check[] = [
  truncatedCapture,
  malformedEvent,
  // Its repair renumbers zones, so it stands before every check that names one.
  mispairedZones,
  roundedStarts,
  ambiguousEnd,
  crossThreadZone,
  clockSkew,
  lateEnd,
  impossibleDuration,
  clampedAfterSpike,
  depthGrowth,
  unclosedZone,
  unmatchedEnd,
  unresolvedTimestamp,
  contextExhaustion,
  otherClock,
  overlappingZones,
  gapBetweenFrames,
];
