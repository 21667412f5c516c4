import { expect, test } from 'vitest';
import { check, checkQuiet, diagnose } from '../../check-source';

const PUSH = 'sg_push_debug_group("z");';
const POP = 'sg_pop_debug_group();';
const WRAPPERS = `void Enter(const char* name) { ${PUSH} }\nvoid Leave() { ${POP} }`;
const NAMESAKES = 'void Enter(int room) { log(room); }\nvoid Leave() { log(0); }';
const LEAKS = ' // expect: unclosed-zone';
const user = (head, verdict = '', on = '') =>
  `${head}\nvoid f(Device& device, bool a) {\n${on}Enter(x);\nif (a) return;${verdict}\n${on}Leave();\n}`;

test.each([0, 3001])('a wrapper is followed into another folder beside %i empty files', (count) =>
  check({
    ...Object.fromEntries(Array.from({ length: count }, (_, number) => [`other/${number}.h`, ''])),
    'rhi/gpu.h': `struct Gpu { void BeginPass(const char* name) { ${PUSH} } void EndPass() { ${POP} } };`,
    'game/a.cpp': `void f(bool a) {\ngpu()->BeginPass("z");\nif (a) return;${LEAKS}\ngpu()->EndPass();\n}`,
  }),
);

test.each([
  ['functions', WRAPPERS],
  ['macros', `#define Enter(name) ${PUSH}\n#define Leave() ${POP}`],
])("one folder's %s do not override the functions that another includes", (_, wrappers) =>
  check({
    'engine/zones.h': wrappers,
    'engine/draw.cpp': user('#include "zones.h"', LEAKS),
    'tool/zones.h': NAMESAKES,
    'tool/game.cpp': user('#include "zones.h"'),
  }),
);

test('an include counts for more than a folder, also through other headers', () =>
  check({
    'engine/zones.h': 'void Enter(const char* name);\nvoid Leave();',
    'engine/zones.cpp': `#include "zones.h"\n${WRAPPERS}`,
    'tool/rooms.h': NAMESAKES,
    'tool/all.h': '#include <Engine\\Zones.h>',
    'tool/draw.cpp': user('#include "all.h"', LEAKS),
    'engine/game.cpp': user('#include "../tool/rooms.h"'),
  }));

test('every back end of an included header counts, however near an empty one is', () =>
  check({
    'zones.h': 'void Enter(const char* name);\nvoid Leave();',
    'null.cpp': '#include "zones.h"\nvoid Enter(const char* name) {}\nvoid Leave() {}',
    'sokol/zones.cpp': `#include "zones.h"\n${WRAPPERS}`,
    'draw.cpp': user('#include "zones.h"', LEAKS),
  }));

test('classes of one name in separate samples stay apart', () => {
  const sample = (folder, definitions, verdict?) => ({
    [`${folder}/device.h`]: 'struct Device { void Enter(const char* name); void Leave(); };',
    [`${folder}/device.cpp`]: `#include "device.h"\n${definitions.replaceAll('void ', 'void Device::')}`,
    [`${folder}/main.cpp`]: user('#include "device.h"', verdict, 'device.'),
  });
  return check({ ...sample('one', WRAPPERS, LEAKS), ...sample('two', NAMESAKES) });
});

test("one sample's end is not compared with another's begin", () => {
  const sample = (flag) =>
    `struct Gpu { void BeginPass() { if (${flag}) ${PUSH} }\nvoid EndPass() { if (${flag}) ${POP} } };`;
  return checkQuiet({ 'one/gpu.h': sample('m_markers'), 'two/gpu.h': sample('m_capture') });
});

test('a Python import counts for more than a folder', () =>
  expect(
    diagnose({
      'engine/zones.py':
        'import nvtx\ndef enter():\n  nvtx.push_range("z")\ndef leave():\n  nvtx.pop_range()\n',
      'tool/rooms.py': 'def enter():\n  log()\ndef leave():\n  log()\n',
      'tool/a.py':
        'from engine.zones import enter, leave\ndef f(a):\n  enter()\n  if a:\n    return\n  leave()\n',
    }),
  ).resolves.toMatchObject([{ rule: 'unclosed-zone' }]));

test('an import decides between the functions of two modules', () => {
  const script = (from, verdict = '') =>
    `import { enter, leave } from '${from}';\nfunction f(p, a) {\nenter(p);\nif (a) return;${verdict}\nleave(p);\n}`;
  return check({
    'zones.ts': `export function enter(p) { p.pushDebugGroup('z'); }\nexport function leave(p) { p.popDebugGroup(); }`,
    'rooms/index.js': 'export function enter(p) { log(p); }\nexport function leave(p) { log(p); }',
    'draw.js': script('./zones.js', LEAKS),
    'game.js': script('./rooms'),
  });
});

test("with nothing included, a folder's own function goes before its namesake in another", async () => {
  const { sites } = await check({
    'engine/zones.h': WRAPPERS,
    'game/rooms.h': NAMESAKES.replace('int', 'const char*'),
    'game/a.cpp': user(''),
  });
  expect(sites).toBe(2);
});
