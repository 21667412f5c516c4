import { expect, test } from 'vitest';
import { localPath, segmentsOf, sharedSuffixLength } from '../../server/link/captured-path';

test.each([
  String.raw`\\host\share\a.cpp`,
  '//host/share/a.cpp',
  String.raw`/\host\share\a.cpp`,
  String.raw`\/host/share/a.cpp`,
  String.raw`\\?\UNC\host\share\a.cpp`,
  String.raw`\??\UNC\host\share\a.cpp`,
  String.raw`\\.\pipe\a.cpp`,
  '/tmp/../net/host/a.cpp',
  'file://host/share/a.cpp',
  'src/a.cpp',
  'C:a.cpp',
])('%s is a local path on no system', (path) => {
  expect(localPath(path, [], 'win32')).toBeUndefined();
  expect(localPath(path, [], 'linux')).toBeUndefined();
});

test('an absolute path is local only on its own kind of system', () => {
  expect(localPath('C:/e/build/../a.cpp', [], 'win32')).toBe(String.raw`C:\e\a.cpp`);
  expect(localPath(String.raw`\\?\C:\e\a.cpp`, [], 'win32')).toBe(String.raw`C:\e\a.cpp`);
  expect(localPath('/e/build/../a.cpp', [], 'linux')).toBe('/e/a.cpp');
  expect(localPath('C:/e/a.cpp', [], 'linux')).toBeUndefined();
  expect(localPath('/e/a.cpp', [], 'win32')).toBeUndefined();
});

test('segments never lead out of a folder', () => {
  expect(segmentsOf(String.raw`..\..\src/./gfx\..\a.cpp`)).toEqual(['src', 'a.cpp']);
});

test('a suffix is whole names, in any case and Unicode form', () => {
  expect(sharedSuffixLength(['x', 'Été', 'A.cpp'], ['y', 'été'.normalize('NFD'), 'a.CPP'])).toBe(2);
  expect(sharedSuffixLength(['my_pass.cpp'], ['pass.cpp'])).toBe(0);
});

test('a network path is local only on a share that is trusted', () => {
  const trusted = [
    String.raw`\\nas\share\game`,
    String.raw`\\?\C:\game`,
    String.raw`\\.\pipe\x`,
    '/net/nas/game',
  ];
  const reached = (path, platform) => localPath(path, trusted, platform);
  expect(reached('//NAS/Share/engine/a.cpp', 'win32')).toBe(String.raw`\\NAS\Share\engine\a.cpp`);
  expect(reached(String.raw`\\?\UNC\nas\share\..\..\other\a.cpp`, 'win32')).toBe(
    String.raw`\\nas\share\other\a.cpp`,
  );
  for (const path of ['//nas/share2/a.cpp', '//nas2/share/a.cpp', '//./pipe/a.cpp', '//?/GLOBALROOT/a.cpp'])
    expect(reached(path, 'win32')).toBeUndefined();
  expect(reached('/net/nas/engine/a.cpp', 'linux')).toBe('/net/nas/engine/a.cpp');
  for (const path of ['/net/nas2/a.cpp', '/net/nas/../other/a.cpp'])
    expect(reached(path, 'linux')).toBeUndefined();
});

test('a long path has the segments of a plain one', () => {
  expect(segmentsOf(String.raw`\\?\C:\e\a.cpp`)).toEqual(['C:', 'e', 'a.cpp']);
  expect(segmentsOf(String.raw`\\?\UNC\nas\share\a.cpp`)).toEqual(['nas', 'share', 'a.cpp']);
});
