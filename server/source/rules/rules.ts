import { collectInRenderPass } from './collect-in-render-pass';
import { contextExhaustion } from './context-exhaustion';
import { crossCommandList } from './cross-command-list';
import { crossThreadZone } from './cross-thread-zone';
import { discardedGuard } from './discarded-guard';
import { mismatchedCondition } from './mismatched-condition';
import { mismatchedEnd } from './mismatched-end';
import { missingCollect } from './missing-collect';
import { notChecked } from './not-checked';
import { reorderedSubmission } from './reordered-submission';
import type { Rule } from './rule';
import { unclosedZone } from './unclosed-zone';
import { unmatchedEnd } from './unmatched-end';
import { zoneOutlivesRecording } from './zone-outlives-recording';

/** Each has a section in docs/rules.md, in this order, and a key in docs/gpu-zones.schema.json (`vitest -u` writes it). */
export const RULES: Rule[] = [
  unclosedZone,
  unmatchedEnd,
  mismatchedEnd,
  mismatchedCondition,
  crossThreadZone,
  crossCommandList,
  zoneOutlivesRecording,
  discardedGuard,
  reorderedSubmission,
  contextExhaustion,
  missingCollect,
  collectInRenderPass,
  notChecked,
];
