import { resolve } from 'node:path';
import ignore from 'ignore';
import { expect, test } from 'vitest';
import { PathPatterns } from '../../../server/source/workspace/path-patterns';
import { Random } from '../../fuzz/random';

const PIECES = ['a', 'b', 'ab', '.c', '/', '/', '*', '**', '?', '[ab]', '[!a]', '\\ ', ' ', '!', '#', 'é'];
const NAMES = ['a', 'b', 'ab', 'a.c', 'é', '#', '!a', 'a b'];

test('matches what the library does when it is asked about every path', () => {
  const random = new Random('path patterns');
  const some = (parts, most) => Array.from({ length: 1 + random.below(most) }, () => random.pick(parts));
  const top = resolve('/top');
  let matched = 0;
  for (let round = 0; round < 500; round++) {
    const lines = [some(PIECES, 4).join(''), some(PIECES, 4).join('')];
    const [ours, theirs] = [new PathPatterns(top).with(top, lines), ignore().add(lines)];
    for (const slash of ['', '/']) {
      const path = some(NAMES, 3).join('/');
      const isIgnored = theirs.ignores(path + slash);
      expect(ours.matches(resolve(top, path), slash === '/'), `${path} in ${lines}`).toBe(isIgnored);
      matched += Number(isIgnored);
    }
  }
  expect(matched).toBeGreaterThan(100);
});
