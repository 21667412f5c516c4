/** However a source file was saved, a warning is at the line and column that an editor shows. */

import { describe, expect, test } from 'vitest';
import { checkCommand } from '../../cli/check-command';
import { connect } from '../../lsp/client';

const run = await checkCommand();

/** `¶` stands for the text of a comment or a string. The warning is at `return`, and its note at the begin. */
const SOURCES = {
  cpp: [
    'sg_push',
    'void f() { /* ¶ */ sg_push_debug_group("¶");\n\tif (g("¶")) return;\nsg_pop_debug_group(); }',
  ],
  mm: [
    '[e push',
    'void f() { /* ¶ */ [e pushDebugGroup:@"¶"];\n\tif ([a b:@"¶"]) return;\n[e popDebugGroup]; }',
  ],
  rs: [
    'e.push',
    'fn f() { /* ¶ */ e.push_debug_group("¶");\n\tif g("¶") { return; }\ne.pop_debug_group(); }',
  ],
  cs: [
    'e.Push',
    'class A { void F() { /* ¶ */ e.PushDebugGroup("¶");\n\tif (G("¶")) return;\ne.PopDebugGroup(); } }',
  ],
  ts: [
    'e.push',
    'function f() { /* ¶ */ e.pushDebugGroup("¶");\n\tif (g("¶")) return;\ne.popDebugGroup(); }',
  ],
};

const WIDE = '描画 😀 é';
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const FORMS: Record<string, [words: string, save: (text: string) => string | Buffer]> = {
  'wide characters': [WIDE, (text) => text],
  CRLF: [WIDE, (text) => text.replaceAll('\n', '\r\n')],
  CR: [WIDE, (text) => text.replaceAll('\n', '\r')],
  'a byte-order mark': [WIDE, (text) => `\uFEFF${text}`],
  'UTF-16 and CRLF': [WIDE, (text) => utf16(text.replaceAll('\n', '\r\n'))],
  'big-endian UTF-16': [WIDE, (text) => utf16(text).swap16()],
  'Latin-1': ['© Søren à côté', (text) => Buffer.from(text, 'latin1')],
  'no-break spaces, as pasted from a web page': [WIDE, (text) => text.replace(/[ \t]/g, '\u00a0')],
  'separators that editors do not break at': ['a\fb\u0085c\u2028d', (text) => text],
};

/** Columns count UTF-16 units from 1. */
const cases = Object.entries(FORMS).flatMap(([form, [words, save]]) =>
  Object.entries(SOURCES).map(([extension, [begin, source]]) => {
    const text = source.replaceAll('¶', words);
    const [first, second] = text.split('\n');
    return {
      name: `Größe #1 (100%) with ${form}.${extension}`,
      content: save(text),
      places: [`2:${second.indexOf('return') + 1}`, `1:${first.indexOf(begin) + 1}`],
    };
  }),
);
const files = Object.fromEntries(cases.map(({ name, content }) => [name, content]));
const expected = Object.fromEntries(cases.map(({ name, places }) => [name, places]));

describe('the command line', () => {
  const check = (format: string) => JSON.parse(run(files, '--format', format).stdout);

  test('gives the places in JSON', () => {
    const placeOf = ({ line, column }) => `${line}:${column}`;
    const found = check('json').diagnostics.map((each) => [each.file, [each, each.related[0]].map(placeOf)]);
    expect(Object.fromEntries(found)).toEqual(expected);
  });

  test('gives them in SARIF, under escaped names', () => {
    const found = check('sarif').runs[0].results.map(({ locations, relatedLocations }) => {
      const places = [locations[0], relatedLocations[0]].map(({ physicalLocation }) => physicalLocation);
      const { pathname } = new URL(places[0].artifactLocation.uri, 'file:///');
      const regions = places.map(({ region }) => `${region.startLine}:${region.startColumn}`);
      return [decodeURIComponent(pathname.slice(1)), regions];
    });
    expect(Object.fromEntries(found)).toEqual(expected);
  });
});

describe('the language server', () => {
  async function placesIn(client) {
    await client.recognisedMarkup();
    const placeOf = ({ range: { start } }) => `${start.line + 1}:${start.character + 1}`;
    const found = client.heard
      .filter(({ method }) => method === 'textDocument/publishDiagnostics')
      .map(
        ({
          params: {
            uri,
            diagnostics: [warning],
          },
        }) => [
          decodeURIComponent(new URL(uri).pathname.split('/').at(-1)),
          [warning, warning.relatedInformation[0].location].map(placeOf),
        ],
      );
    return Object.fromEntries(found);
  }

  test('gives the places in files on disk', async () =>
    expect(await placesIn(await connect(files, { opened: [] }))).toEqual(expected));

  test('gives them in open files, whose line ends an editor leaves as they are', async () => {
    const names = Object.keys(files).filter((name) => /with (wide|CR|separators)/.test(name));
    const pick = (all) => Object.fromEntries(names.map((name) => [name, all[name]]));
    expect(await placesIn(await connect(pick(files)))).toEqual(pick(expected));
  });
});
