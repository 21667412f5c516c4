import { execFileSync } from 'node:child_process';
import { chmodSync, symlinkSync, truncateSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { MAX_SOURCE_BYTES, readSource } from '../../../server/source/workspace/files';
import { isProjectRoot } from '../../../server/source/workspace/project-root';
import { LEAK, project } from './project';

const isPosix = process.platform !== 'win32';
const leaking = (...names) => Object.fromEntries(names.map((name) => [name, LEAK]));

async function listing({ workspace, nameOf }) {
  const { files, diagnostics, skipped } = await workspace.check();
  const read = diagnostics.map(({ file }) => nameOf(file)).sort();
  expect(files).toBe(read.length);
  return { read, skipped: Object.fromEntries(skipped.map(({ path, reason }) => [nameOf(path), reason])) };
}

test('nested .gitignore files add to the outer ones, and take back from them', async () => {
  const files = {
    '.gitignore': '\ufeffbuild/\r\n# *.cpp\r\n*.gen.cpp\r\n/top.cpp\r\n[\r\n',
    'a [1]/.gitignore': '!build/\n/own.cpp\ntemp.cpp\n',
    ...leaking('top.cpp', 'temp.cpp', 'build/a.cpp', 'a [1]/top.cpp', 'a [1]/build/a.cpp', 'a [1]/x.gen.cpp'),
    ...leaking('a [1]/own.cpp', 'a [1]/b/own.cpp', 'a [1]/b/temp.cpp'),
  };
  const { read, skipped } = await listing(project(files));
  expect(read).toEqual(['a [1]/b/own.cpp', 'a [1]/build/a.cpp', 'a [1]/top.cpp', 'temp.cpp']);
  expect(skipped.build).toBe('ignored by git');
});

test('the .gitignore of a parent holds as far up as the repository, but not for what is asked for', async () => {
  const files = {
    '.gitignore': 'a.cpp',
    'repo/.git/HEAD': '',
    'repo/.gitignore': 'src/gen\nout',
    ...leaking('repo/src/a.cpp', 'repo/src/gen/b.cpp', 'repo/out/deep/c.cpp'),
  };
  expect((await listing(project(files, ['repo/src']))).read).toEqual(['repo/src/a.cpp']);
  expect((await listing(project(files, ['.']))).read).toEqual(['repo/src/a.cpp']);
  expect((await listing(project(files, ['repo/out']))).read).toEqual(['repo/out/deep/c.cpp']);
});

test('no folder is left out for its name without a note', async () => {
  const files = leaking('build/a.cpp', 'lib.cpp/B.CPP', '.cache/c.cpp', 'node_modules/d.cpp');
  expect(await listing(project(files))).toEqual({
    read: ['build/a.cpp', 'lib.cpp/B.CPP'],
    skipped: { '.cache': 'hidden', node_modules: 'installed packages' },
  });
});

test.runIf(isPosix)('links are followed, to each file once, and never upwards', async () => {
  const made = project(leaking('game/src/a.cpp', 'engine/b.cpp', 'other/c.cpp'), ['game', 'game/src']);
  const links = { engine: '../engine', alias: 'src', 'src/loop': '..', up: '..', 'self.cpp': 'self.cpp' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, made.path(`game/${name}`));
  symlinkSync('../game', made.path('engine/back'));
  expect(await listing(made)).toEqual({
    read: ['game/engine/b.cpp', 'game/src/a.cpp'],
    skipped: { 'game/self.cpp': 'unreadable' },
  });
});

test.runIf(isPosix)('binary, huge and special files are noted and not counted', async () => {
  const made = project({ 'a.cpp': LEAK, 'video.ts': Buffer.from([0x47, 0, 1]), 'huge.h': '' });
  truncateSync(made.path('huge.h'), MAX_SOURCE_BYTES + 1);
  execFileSync('mkfifo', [made.path('pipe.cpp')]);
  expect(await listing(made)).toEqual({
    read: ['a.cpp'],
    skipped: { 'video.ts': 'binary', 'huge.h': 'too large', 'pipe.cpp': 'not a regular file' },
  });
});

test.runIf(process.platform === 'linux')(
  'a link to a file under /proc, which may never end, is not read',
  () => {
    const made = project({});
    symlinkSync('/proc/self/status', made.path('a.cpp'));
    expect(readSource(made.path('a.cpp'))).toBe('');
  },
);

test.runIf(isPosix && process.getuid() !== 0)('so are forbidden files and folders', async () => {
  const made = project(leaking('a.cpp', 'b.cpp', 'locked/c.cpp'));
  for (const name of ['b.cpp', 'locked']) chmodSync(made.path(name), 0);
  onTestFinished(() => chmodSync(made.path('locked'), 0o700));
  expect(await listing(made)).toEqual({
    read: ['a.cpp'],
    skipped: { 'b.cpp': 'unreadable', locked: 'unreadable' },
  });
});

test('what a build writes into an ignored folder calls for nothing', async () => {
  const { workspace, path } = project({ '.gitignore': 'out', ...leaking('out/a.cpp') });
  await workspace.check();
  expect(workspace.changedOnDisk(path('out/deep/b.cpp'), true)).toBeUndefined();
  expect(workspace.changedOnDisk(path('outer.cpp'), true)).toBe('listing');
});

test('a project is a repository, or the outermost folder with a build file', () => {
  const names = ['repo/.git/HEAD', 'repo/src/CMakeLists.txt', 'zip/CMakeLists.txt', 'zip/src/CMakeLists.txt'];
  const { path } = project(leaking(...names));
  const candidates = ['repo', 'repo/src', 'zip', 'zip/src', 'zip/CMakeLists.txt'];
  expect(candidates.filter((name) => isProjectRoot(path(name)))).toEqual(['repo', 'zip']);
});

test.each([
  ['a byte-order mark', (text) => `\ufeff${text}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
])('source saved with %s reads the same', async (_, saved) => {
  const { problems } = project({ 'a.cpp': saved(`// The sky.\n${LEAK}`) });
  expect(await problems()).toEqual(['a.cpp:4 unclosed-zone']);
});
