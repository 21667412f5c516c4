import { readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { parseSettings } from '../../../server/source/workspace/configuration/parse';
import { SETTINGS } from '../../../server/source/workspace/configuration/schema';
import { check, checkQuiet, diagnose } from '../../check-source';
import { LEAK, project } from './project';

const FILE = '.gpu-zones.json';
const PAIR = { begin: 'pushRegion', end: 'popRegion', target: 0, name: 1 };
const OWN_LEAK = `void draw(List& list, bool skip) {
  pushRegion(list, "sky");
  if (skip) return;
  popRegion(list);
}`;
const json = (value) => JSON.stringify(value, null, 2);
const configured = (settings, source, name = 'a.cpp') => ({ [FILE]: json(settings), [name]: source });
const docs = (name) => resolve(import.meta.dirname, '../../../docs', name);

describe('markup', () => {
  test('a pair is checked, and its zone named, only once it is configured', async () => {
    expect(await diagnose(OWN_LEAK)).toEqual([]);
    const [leak] = await diagnose(configured({ markup: [PAIR] }, OWN_LEAK));
    expect(leak).toMatchObject({ rule: 'unclosed-zone', severity: 'warning', start: { line: 3 } });
    expect(leak.message).toContain('"sky"');
  });

  test.each([
    ['a.cs', 'class A { void Draw(List list, bool skip) {', 'if (skip) return;', '} }'],
    ['a.ts', 'function draw(list: List, skip: boolean) {', 'if (skip) return;', '}'],
    ['a.rs', 'fn draw(list: &mut List, skip: bool) {', 'if skip { return; }', '}'],
  ])('a pair holds in %s', (name, head, exit, tail) => {
    const source = `${head}\npushRegion(list, "sky");\n${exit} // expect: unclosed-zone\npopRegion(list);\n${tail}`;
    return check(configured({ markup: [PAIR] }, source, name));
  });

  test.each([
    ['gfx::open', 'gfx::shut', 'engine::gfx::', 'audio::'],
    ['List::open', 'List::shut', 'list->', 'file->'],
    ['list.open', 'list.shut', 'list->', 'playlist.'],
  ])('%s is told from other calls of that name', (begin, end, own, other) =>
    check(
      configured(
        { markup: [{ begin, end }] },
        `void draw(List* list, File* file, bool a, bool b) {
           ${other}open("song");
           if (a) return;
           ${own}open("sky");
           if (b) return; // expect: unclosed-zone
           ${own}shut();
           ${other}shut();
         }`,
      ),
    ),
  );

  test('a name is text, not a pattern', () =>
    check(
      configured(
        { markup: [{ begin: '$open', end: 'shut$' }] },
        `function draw(a) {\n$open('sky');\nif (a) return; // expect: unclosed-zone\nshut$();\n}`,
        'a.js',
      ),
    ));

  test('two begins may share an end', () =>
    checkQuiet(
      configured(
        { markup: [PAIR, { ...PAIR, begin: 'pushColoured' }] },
        `void draw(List& l) { pushRegion(l, "a"); pushColoured(l, "b", red); work(); popRegion(l); popRegion(l); }`,
      ),
    ));

  test('a pair may cross threads only if it says so', async () => {
    const source = (note) => `void frame(List& list) {
      pushRegion(list, "decals");
      fanOut([&] { draw(list); popRegion(list); });${note}
    }`;
    const threads = ['fanOut'];
    await check(configured({ markup: [PAIR], threads }, source(' // expect: cross-thread-zone')));
    await checkQuiet(configured({ markup: [PAIR] }, source('')));
    await checkQuiet(configured({ markup: [{ ...PAIR, mayCross: ['threads'] }], threads }, source('')));
  });

  test.each([
    [0, 'pushRegion(first, "sky");', 'popRegion(second);'],
    ['receiver', 'first.pushRegion("sky");', 'second.popRegion();'],
    [{ begin: 1, end: 0 }, 'pushRegion("sky", first);', 'popRegion(second);'],
  ])('a pair with the target %j may cross targets only if it says so', async (target, begin, end) => {
    const pair = { begin: 'pushRegion', end: 'popRegion', target };
    const source = `void draw(List& first, List& second) {\n${begin}\nwork();\n${end}\n}`;
    const found = await diagnose(configured({ markup: [pair] }, source));
    expect(found.map(({ rule }) => rule)).toEqual(['cross-command-list']);
    await checkQuiet(configured({ markup: [{ ...pair, mayCross: ['targets'] }] }, source));
  });

  test('zones with handles end in any order', () =>
    check(
      configured(
        { markup: [{ ...PAIR, handle: { begin: 'result', end: 0 } }] },
        `void draw(List& list, bool skip) {
           auto sky = pushRegion(list, "sky");
           auto sea = pushRegion(list, "sea");
           popRegion(sky);
           if (skip) return; // expect: unclosed-zone
           popRegion(sea);
         }`,
      ),
    ));

  test.each([
    [{ guard: 'REGION_SCOPE' }, 'REGION_SCOPE(list, "sky");'],
    [{ guard: 'RegionScoped', macro: true }, 'RegionScoped(list, "sky");'],
    [{ guard: 'RegionScope' }, 'RegionScope scope(list, "sky");'],
  ])('the guard %j holds its zone to the end of the block', (guard, use) =>
    check(
      configured(
        { markup: [{ ...guard, target: 0, name: 1 }] },
        `Task draw(List& list) {\n${use}\nco_await upload(); // expect: cross-thread-zone\n}`,
      ),
    ),
  );
});

test('a rule can be turned off or given a severity', async () => {
  const withLevel = (level) => diagnose(configured({ rules: { 'unclosed-zone': level } }, LEAK));
  expect(await withLevel('off')).toEqual([]);
  expect(await withLevel('hint')).toMatchObject([{ severity: 'hint' }]);
});

test.each(['third_party/**', 'third_party', './third_party/', 'third_party\\**', '**/lib/*.cpp'])(
  '%s excludes a file, also while it is open',
  async (pattern) => {
    const files = { [FILE]: json({ exclude: [pattern] }), 'third_party/lib/a.cpp': LEAK, 'b.cpp': LEAK };
    const { workspace, path, problems } = project(files);
    workspace.setDocument(path('third_party/lib/a.cpp'), LEAK);
    expect(await problems()).toEqual(['b.cpp:3 unclosed-zone']);
    expect((await workspace.check()).files).toBe(1);
  },
);

describe('which file applies', () => {
  const files = {
    [`game/${FILE}`]: json({ markup: [PAIR] }),
    'game/deep/a.cpp': OWN_LEAK,
    'tool/a.cpp': OWN_LEAK,
  };

  test.each([[['game', 'tool']], [['.']], [['game/deep/a.cpp', 'tool/a.cpp']]])(
    'the nearest above each source file, with the roots %j',
    async (roots) => {
      expect(await project(files, roots).problems()).toEqual(['game/deep/a.cpp:3 unclosed-zone']);
    },
  );

  test('roots with different markup still see the wrappers of each other', async () => {
    const { problems } = project(
      {
        [`game/${FILE}`]: json({ markup: [PAIR] }),
        'game/a.cpp': 'void draw(bool a) {\nBeginPass("sky");\nif (a) return;\nEndPass();\n}',
        'engine/pass.cpp':
          'void BeginPass(const char* name) { sg_push_debug_group(name); }\nvoid EndPass() { sg_pop_debug_group(); }',
      },
      ['game', 'engine'],
    );
    expect(await problems()).toEqual(['game/a.cpp:3 unclosed-zone']);
  });

  test('it is followed as it is made, edited, closed unsaved and deleted', async () => {
    const { workspace, path, problems, write, notify } = project({ 'a.cpp': OWN_LEAK });
    const leak = 'a.cpp:3 unclosed-zone';
    expect(await problems()).toEqual([]);
    write(FILE, json({ markup: [PAIR] }));
    await notify(FILE, true);
    expect(await problems()).toEqual([leak]);
    workspace.setDocument(path(FILE), json({ markup: [PAIR], exclude: ['a.cpp'] }));
    expect(await problems()).toEqual([]);
    workspace.closeDocument(path(FILE));
    expect(await problems()).toEqual([leak]);
    workspace.setDocument(path(FILE), '{\n"markup": [');
    expect(await problems()).toEqual([`${FILE}:2 invalid-configuration`, leak]);
    workspace.closeDocument(path(FILE));
    rmSync(path(FILE));
    await notify(FILE, true);
    expect(await problems()).toEqual([]);
  });
});

describe('reading the file', () => {
  const text = `// Ours.\n${json({ markup: [PAIR] })}`;
  test.each([
    ['a byte-order mark', `\ufeff${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ])('%s makes no difference', async (_, content) => {
    expect(await project({ [FILE]: content, 'a.cpp': OWN_LEAK }).problems()).toEqual([
      'a.cpp:3 unclosed-zone',
    ]);
  });

  test("a comma may follow the last item, as in VS Code's own files", () => {
    expect(parseSettings('{ "threads": ["a",\n], }')).toEqual(parseSettings('{ "threads": ["a"] }'));
  });

  test('an empty file sets nothing', () => {
    expect(parseSettings('\n')).toEqual(parseSettings('{}'));
  });

  // A mistake stands at the ‸.
  test.each([
    ['{ "threads": ["a" ‸"b"] }', 'Not valid JSON: comma expected.'],
    ['{ "markup": [{ ‸"begn": "a", "end": "b" }] }', /Unknown key "begn".*"begin"/],
    ['{ "markup": [{ ‸"gaurd": "A" }] }', /Unknown key "gaurd".*"guard"/],
    ['‸[]', 'The file must be an object'],
    ['{ ‸"exlude": [] }', /Unknown key "exlude".*"exclude"/],
    ['{ "rules": { ‸"unclosed": "off" } }', /Unknown rule "unclosed".*"unclosed-zone"/],
    ['{ "rules": { "unclosed-zone": ‸false } }', '"unclosed-zone" must be one of "off", "error"'],
    ['{ "threads": ‸"fanOut" }', '"threads" must be a list'],
    ['{ "threads": [‸"fan.*"] }', 'An item of "threads" must be a name'],
    ['{ "markup": [‸{ "begin": "a" }] }', '"end" is missing.'],
    ['{ "markup": [‸"a"] }', 'must have a "begin" and an "end", or a "guard"'],
    ['{ "markup": [{ "begin": "a", "end": ‸"a" }] }', 'must differ'],
    ['{ "markup": [{ "begin": "a", "end": "b", "name": ‸-1 }] }', "an argument's position"],
    ['{ "markup": [{ "begin": "a", "end": "b", "target": ‸"0" }] }', '"target" must be'],
    ['{ "markup": [{ "guard": "A", ‸"end": "b" }] }', 'Unknown key "end"'],
    ['{ "exclude": [‸"*.{h,c}"] }', 'one pattern for each'],
    ['{ "exclude": [], ‸"exclude": [] }', '"exclude" is given twice.'],
    ['{ "rules": {}, ‸"rules": { "unclosed": "off" } }', '"rules" is given twice.'],
    ['{ "version": ‸2 }', 'a later release'],
  ])('%s is a mistake', (marked, message) => {
    const { settings, mistakes } = parseSettings(marked.replace('‸', ''));
    expect(settings).toBeUndefined();
    expect(mistakes.map(({ span }) => span.start)).toEqual([marked.indexOf('‸')]);
    expect(mistakes[0].message).toMatch(message);
  });

  test('endless nesting is a mistake and not a crash', () => {
    expect(parseSettings('['.repeat(200_000)).mistakes).toHaveLength(1);
  });

  test('a file in the first format opens, with every key', () => {
    const stored = `{ "$schema": "x", "version": 1,
      "markup": [
        { "begin": "a", "end": "b", "name": 1, "target": 0, "mayCross": ["threads", "targets"] },
        { "begin": "c", "end": "d", "target": { "begin": "receiver" }, "handle": { "begin": "result", "end": 0 } },
        { "guard": "E", "macro": false, "target": "receiver", "name": 0, "mayCross": [] }
      ],
      "threads": ["fanOut"], "rules": { "missing-collect": "off" }, "exclude": ["third_party/**"] }`;
    expect(parseSettings(stored)).toEqual({ settings: JSON.parse(stored), mistakes: [] });
  });
});

test('the examples in the manual are valid', () => {
  const examples = [...readFileSync(docs('configuration.md'), 'utf8').matchAll(/```json\r?\n([^`]*)```/g)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, example] of examples) expect(parseSettings(example).mistakes).toEqual([]);
});

test('the JSON schema is current (vitest -u writes it)', async () => {
  const filepath = docs('gpu-zones.schema.json');
  const schema = json(z.toJSONSchema(SETTINGS, { io: 'input', target: 'draft-7' }));
  await expect(await format(schema, { ...(await resolveConfig(filepath)), filepath })).toMatchFileSnapshot(
    filepath,
  );
});
