import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { fixesFor } from '../../server/source/rules/fixes';
import { frontEndFor } from '../../server/source/index/front-ends';
import { INVALID_CONFIGURATION } from '../../server/source/workspace/configuration/configurations';
import { explain } from '../../server/source/workspace/explanation';
import { Lines } from '../../server/source/index/lines';
import { explanationText } from '../../server/source/workspace/explanation-text';
import { Workspace } from '../../server/source/workspace/workspace';
import {
  anyOf,
  changeByte,
  changeNumber,
  changeWord,
  insertPiece,
  moveLines,
  moveParts,
  upTo,
} from './mutations';
import { mutantsOf, sample, type Target } from './target';

const ROOT = resolve('/project');
const CONFIGURATION = '.gpu-zones.json';
const sampleOf = (extension: string) => sample(`fixtures/fuzz/passes.${extension}`);

// prettier-ignore
const PIECES = [
  ...'{}()[]<>;,:?!&*=."\'`\\#@^|\r\n', '/*', '*/', '//', '::', '->', '=>', '&&', '\uFEFF', '😀', 'if (a) ', 'else ',
  'return;', 'break;', 'continue;', 'while (a) ', 'a.', 'f(', 'a ? b : ', '{ }',
];

/** Checks `files` as an editor would, and throws if a place that is reported or edited is not in its file. */
async function check(files: Record<string, string>) {
  const texts = new Map(Object.entries(files).map(([name, text]) => [resolve(ROOT, name), text]));
  const workspace = new Workspace([ROOT]);
  for (const [path, text] of texts) workspace.setDocument(path, text);
  const report = await workspace.check();
  explanationText(explain(report), (path) => path);

  for (const { file: path, start, end, message, finding } of report.diagnostics) {
    const text = texts.get(path)!;
    const lines = new Lines(text);
    const lastLine = lines.positionAt(text.length).line;
    for (const { line, column } of [start, end]) {
      const isInFile = line >= 1 && line <= lastLine && column >= 1 && column <= lines.line(line).length + 2;
      assert.ok(isInFile, 'a diagnostic lies outside its file');
    }
    assert.doesNotMatch(message, /\bundefined\b|NaN|\[object /, 'a message has a hole');
    if (!finding) continue;
    const { outline } = report.fileOf(finding.at.routine);
    const { language } = frontEndFor(path)!;
    const fixes = fixesFor(finding, report.routines, { path, text, outline, language });
    for (const edit of fixes.flatMap(({ edits }) => edits))
      assert.ok(
        edit.start >= 0 && edit.start <= edit.end && edit.end <= text.length,
        'a fix lies outside its file',
      );
  }
  return report;
}

function language(name: string, extension: string, pieces: string[], others: Buffer[] = []): Target {
  const insert = insertPiece([...PIECES, ...pieces, ...pieces]);
  const mutation = upTo(8, anyOf(insert, insert, changeWord(), moveLines, moveParts(/\b/), changeByte));
  return {
    name,
    extension,
    makers: [sampleOf(extension), sampleOf(extension), ...others].map((file) => mutantsOf([file], mutation)),
    async run(input) {
      const { diagnostics } = await check({ [`a.${extension}`]: input.toString() });
      return diagnostics.some(({ rule }) => rule === 'not-checked') ? 'refused' : 'read';
    },
  };
}

const configuration: Target = {
  name: 'configuration',
  extension: 'json',
  makers: [
    mutantsOf(
      [sample('fixtures/fuzz/gpu-zones.json')],
      upTo(
        3,
        anyOf(
          changeWord(),
          changeWord(),
          changeNumber,
          moveLines,
          insertPiece([...'{}[]",:\\*!/$.', '**/', '//']),
        ),
      ),
    ),
  ],
  async run(input) {
    const source = sample('fixtures/fuzz/configured.cpp').toString();
    const { diagnostics } = await check({ [CONFIGURATION]: input.toString(), 'src/a.cpp': source });
    return diagnostics.some(({ rule }) => rule === INVALID_CONFIGURATION) ? 'refused' : 'read';
  },
};

const DIRECTIVES = ['\n#if A\n', '\n#else\n', '\n#endif\n', '\n#define M(a) ', '\\\n'];
const examples = ['bloom', 'frame_jobs', 'particles', 'shadow_pass', 'tonemap'].map((name) =>
  sample(`workspace/engine/${name}.cpp`),
);

export const SOURCE_TARGETS = [
  language(
    'cpp',
    'cpp',
    [...DIRECTIVES, 'R"(', 'template <', 'operator', 'goto done;', '[&] {', 'case 1:'],
    [Buffer.concat(examples)],
  ),
  language('objective-c', 'mm', [...DIRECTIVES, '@end', '@try {', '[a b:', '^{', '@"', '\n- (void)']),
  language('rust', 'rs', [
    'r#"',
    "'a: ",
    '#[cfg(a)]',
    'm!(',
    '|a| ',
    'match a {',
    'let Some(a) = b else {',
    'impl ',
  ]),
  language('csharp', 'cs', [
    ...DIRECTIVES,
    '$"{',
    '@"',
    '"""',
    'using ',
    'finally {',
    'goto case 1;',
    'yield break;',
  ]),
  language('javascript', 'ts', [
    '${',
    '/a/',
    'async ',
    'await ',
    'function ',
    'finally {',
    'class A {',
    '?.',
    'using a = ',
  ]),
  language('python', 'py', [
    '"""',
    'f"{',
    '\\\n',
    '\n    ',
    '\t',
    '\ndef ',
    '\nclass A:',
    'lambda: ',
    'else:',
    ' as ',
    'import ',
    'yield',
  ]),
  configuration,
];
