import type { Check } from './check';
import { contextExhaustion } from './context-exhaustion';
import { crossThreadZone } from './cross-thread-zone';
import { truncatedCapture } from './truncated-capture';

/** A zone is blamed once, so a cause stands before the checks that would see its symptoms. */
export const CHECKS: Check[] = [truncatedCapture, crossThreadZone, contextExhaustion];
