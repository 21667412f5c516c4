import { crossThreadZone } from './cross-thread-zone';
import { notChecked } from './not-checked';
import type { Rule } from './rule';
import { unclosedZone } from './unclosed-zone';
import { unmatchedEnd } from './unmatched-end';

export const RULES: Rule[] = [unclosedZone, unmatchedEnd, crossThreadZone, notChecked];
