import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasMarkup } from '../../../server/source/workspace/markup-search';
import { folderWith } from '../../link/folder';

const MARKED = 'pass.pushDebugGroup("sky");';

test.each([
  [false, { 'shop.js': 'cart.push(item); response.end();', 'main.cpp': 'int main() {}' }],
  [false, { 'shop.js': `// ${MARKED}`, 'notes.txt': MARKED }],
  [false, { 'node_modules/three/gpu.js': MARKED, '.gitignore': 'out', 'out/bundle.js': MARKED }],
  [true, { 'src/sky.ts': MARKED }],
  [true, { 'sky.CPP': 'void sky() { glPopDebugGroup(); }' }],
  [true, { 'engine/.gpu-zones.json': '{}', 'engine/sky.cpp': 'void sky() { enter(); }' }],
])('is %s of %j', async (expected, files) => {
  expect(await hasMarkup({ paths: [folderWith(files)] })).toBe(expected);
});

test('a package that is being installed does not count', async () => {
  const file = 'node_modules/three/gpu.js';
  expect(await hasMarkup({ paths: [join(folderWith({ [file]: MARKED }), file)] })).toBe(false);
});

test('an unsaved text counts', async () => {
  const typed = (text) => hasMarkup({ document: { path: 'Untitled-1', languageId: 'typescript', text } });
  expect([await typed('pass.end();'), await typed(MARKED)]).toEqual([false, true]);
});
