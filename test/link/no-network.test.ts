import * as path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';

/** Each of these would reach for the machine "elsewhere" on some system. The file system is a mock, so none does. */
const PATHS = [
  String.raw`\\elsewhere\share\a.cpp`,
  '//elsewhere/share/a.cpp',
  String.raw`/\elsewhere\share\a.cpp`,
  String.raw`\\elsewhere@SSL\DavWWWRoot\a.cpp`,
  String.raw`\\?\UNC\elsewhere\share\a.cpp`,
  String.raw`\\?\C:\..\UNC\elsewhere\share\a.cpp`,
  String.raw`\\.\UNC\elsewhere\share\a.cpp`,
  String.raw`\??\UNC\elsewhere\share\a.cpp`,
  String.raw`C:\..\..\\elsewhere\share\a.cpp`,
  'file://elsewhere/share/a.cpp',
  '/net/elsewhere/a.cpp',
  '/tmp/../NET/./elsewhere/a.cpp',
  '../../net/elsewhere/a.cpp',
  '/ci/../../net/elsewhere/a.cpp',
  '/proc/self/root/net/elsewhere/a.cpp',
  '/System/Volumes/Data/net/elsewhere/a.cpp',
  '/.nofollow/net/elsewhere/a.cpp',
];
const SYSTEMS = {
  win32: { rules: path.win32, remote: /^[\\/].*elsewhere/ },
  linux: { rules: path.posix, remote: /^\/(proc\/self\/root\/|System\/Volumes\/Data\/|\.nofollow\/)?net\//i },
};
const MOCKED = ['node:fs', 'node:fs/promises', 'node:path'];

afterEach(() => {
  for (const name of MOCKED) vi.doUnmock(name);
  vi.restoreAllMocks();
  vi.resetModules();
});

/** The locator as it is on `platform`, over an empty disk that notes each path that it is asked about. */
async function locatorOn(platform: keyof typeof SYSTEMS) {
  const touched: string[] = [];
  const missing = (asked) => {
    touched.push(String(asked));
    throw new Error('ENOENT');
  };
  // For `realpathSync.native`.
  missing.native = missing;
  const emptied = async (original) =>
    Object.fromEntries(Object.keys(await original()).map((name) => [name, missing]));
  vi.resetModules();
  vi.doMock('node:fs', emptied);
  vi.doMock('node:fs/promises', emptied);
  vi.doMock('node:path', () => ({ ...SYSTEMS[platform].rules }));
  const { ZoneLocator } = await import('../../server/link/zone-locator');
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  return { locator: new ZoneLocator(async () => []), touched };
}

test.each([
  ['win32', 'C:\\engine'],
  ['win32', 'C:\\'],
  ['linux', '/engine'],
  ['linux', '/'],
] as const)(
  'on %s, under %s, neither a capture nor a mapping leads to another machine',
  async (platform, root) => {
    const { locator, touched } = await locatorOn(platform);
    const origins = [...PATHS, '/ci/a.cpp'].map((file) => ({
      name: 'a',
      kind: 'gpu' as const,
      file,
      line: 1,
    }));
    for (const folder of ['.', '..', ...PATHS])
      await locator.locate(origins, [root], { pathMappings: { '/': folder } });

    expect(touched).toContain(SYSTEMS[platform].rules.join(root, 'a.cpp'));
    expect([...new Set(touched)].filter((asked) => SYSTEMS[platform].remote.test(asked))).toEqual([]);
  },
);

test('a workspace that itself lies on a share is searched, and no other share', async () => {
  const { locator, touched } = await locatorOn('win32');
  const root = String.raw`\\ours\share\engine`;
  await locator.locate([{ name: 'a', kind: 'gpu', file: PATHS[0], line: 1 }], [root], {});
  expect(touched).toContain(`${root}\\a.cpp`);
  expect(touched.filter((asked) => !asked.startsWith(String.raw`\\ours\share`))).toEqual([]);
});
