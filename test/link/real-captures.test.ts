import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SourceLinker } from '../../server/link/source-linker';
import { hasSharedData, sharedData } from '../shared-data';
import { folderWith } from './folder';

const read = (...path) => readFileSync(join(sharedData('traces/tracy'), ...path), 'utf8');
const list = (folder) => readdirSync(join(sharedData('traces/tracy'), folder));

/** Every distinct zone that the captures place in the demo's own sources. */
function demoZones() {
  const zones = list('.')
    .filter((name) => name.endsWith('.expected.json'))
    .flatMap((name) => JSON.parse(read(name)).zoneStats ?? [])
    .filter(({ file }) => file.startsWith('/home/dev/demo/src/'));
  return [...new Map(zones.map((zone) => [`${zone.name} ${zone.file}:${zone.line}`, zone])).values()];
}

describe.skipIf(!hasSharedData).each([
  ['with', true],
  ['without', false],
])('the zones of real captures, %s embedded copies,', (_, embedded) => {
  async function linesFound(textOf) {
    const root = folderWith(Object.fromEntries(list('src').map((name) => [`src/${name}`, textOf(name)])));
    const linker = new SourceLinker([root]);
    const found = [];
    for (const zone of demoZones()) {
      const embeddedSource = embedded ? read('src', basename(zone.file)) : undefined;
      const { places } = await linker.find({ ...zone, embeddedSource });
      found.push([zone.name, ...places.map(({ path, line }) => `${basename(path)}:${line}`)].join(' '));
    }
    expect(found.length).toBeGreaterThan(70);
    return found;
  }

  test.each([0, 1, 3, 40])('land on their marker when it is %i lines down', async (shift) => {
    expect(await linesFound((name) => '\n'.repeat(shift) + read('src', name))).toEqual(
      demoZones().map(({ name, file, line }) => `${name} ${basename(file)}:${line + shift}`),
    );
  });

  test('are found in another program at the same path only where it marks a zone of that name', async () => {
    const other = (name) => read('src', name === 'large.cpp' ? 'crash_notes.cpp' : 'large.cpp');
    const alsoInLarge = ({ name, file }) => name === 'draw' && basename(file) !== 'large.cpp';
    expect(await linesFound(other)).toEqual(
      demoZones().map((zone) =>
        !embedded && alsoInLarge(zone) ? `draw ${basename(zone.file)}:45` : zone.name,
      ),
    );
  });
});
