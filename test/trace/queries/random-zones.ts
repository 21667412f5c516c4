import fc from 'fast-check';
import { zone } from '../traces';

/** Trees whose times owe nothing to their shape, as the worst of GPU tracks. */
export const randomZones = fc.letrec((tie) => ({
  zone: fc
    .tuple(
      fc.constantFrom('a', 'b', 'c'),
      fc.nat(1000),
      fc.oneof(fc.nat(5), fc.nat(5), fc.nat(300), fc.constant(NaN)),
      fc.oneof({ maxDepth: 2 }, fc.constant([]), fc.array(tie('zone'), { maxLength: 4 })),
    )
    .map(([name, start, length, children]) => zone(name, start, start + length, ...children)),
  zones: fc.array(tie('zone'), { minLength: 1, maxLength: 120, size: 'max' }),
})).zones;
