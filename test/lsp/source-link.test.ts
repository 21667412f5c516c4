import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FIND_SOURCE } from '../../server/protocol/source-link';
import { connect } from './client';

const GUI =
  'void Draw() {\n  PROFILE2("gui");\n  glPushDebugGroup(0, 0, -1, "gui");\n  glPopDebugGroup();\n}\n';

test.each([
  [{ name: 'gui', kind: 'cpu' }, 3],
  [{ name: 'gui', kind: 'gpu' }, 4],
  [{ name: 'gui', kind: 'gpu', file: '/ci/far/away/gui.cpp', line: 4 }, 4],
])('%j is found in the text as it is typed', async (origin, line) => {
  const client = await connect({ 'gui.cpp': GUI });
  const path = join(client.folder, 'gui.cpp');
  await client.type('gui.cpp', `\n${GUI}`);
  const params = { origin, unsaved: [[path, `\n${GUI}`]], pathMappings: { '/ci/far/away': '.' } };
  expect(await client.connection.sendRequest(FIND_SOURCE, params)).toEqual({
    places: [{ path, line, confirmed: true }],
    rejected: [],
  });
});
