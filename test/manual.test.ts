/** The links of the README, the changelog and the manual, in a clone and as packaged. */

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { extensionPage } from '../extension/packaging/extension-page.mjs';

const ROOT = join(import.meta.dirname, '..');
const MANUAL = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
/** The packages leave these out. */
const FOR_DEVELOPERS = ['docs/architecture.md', 'docs/development.md'];

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const withoutCode = (text) => text.replace(/^```[^]*?^```/gm, '');

const relativeLinksIn = (text) =>
  [...withoutCode(text).matchAll(/\]\(([^)\s]+)\)|^\[[^\]]+\]: (\S+)/gm)]
    .map(([, inline, reference]) => inline ?? reference)
    .filter((link) => !link.startsWith('https:'));

/** As GitHub and VS Code's preview both make them. */
const anchorsOf = (page) =>
  [...withoutCode(read(page)).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  relativeLinksIn(read(page)).map((link) => {
    const [path, anchor] = link.split('#');
    return { file: path ? posix.join(posix.dirname(page), path) : page, anchor };
  });

test.each(['README.md', 'CHANGELOG.md', ...MANUAL])('every link and picture of %s resolves', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('the contents list every page of the manual', () => {
  const listed = ['docs/README.md', ...FOR_DEVELOPERS, ...linksOf('docs/README.md').map(({ file }) => file)];
  expect(MANUAL.filter((page) => !listed.includes(page))).toEqual([]);
});

test("the extension's page keeps the README's words, and has no link or picture that VS Code would drop", () => {
  const page = extensionPage(read('README.md'));
  expect(relativeLinksIn(page)).toEqual([]);
  expect(page).toContain('The manual comes with the extension: run **GPU Zones: Open Manual**.');
  expect(page).not.toMatch(/--install-extension|<!--|^!/m);
  expect(relativeLinksIn(read('CHANGELOG.md'))).toEqual([]);
});
