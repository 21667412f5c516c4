import { CAPTURE_TARGETS } from './capture-targets';
import { Random } from './random';
import { recorderTarget } from './recorder-target';
import { SOURCE_TARGETS } from './source-targets';
import type { Target } from './target';

export const TARGETS = [...CAPTURE_TARGETS, recorderTarget, ...SOURCE_TARGETS];

export function inputOf(target: Target, seed: string, index: number) {
  const random = new Random(`${target.name} ${seed} ${index}`);
  return random.pick(target.makers)(random);
}
