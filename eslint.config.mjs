import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { noImportCycles } from './test/lint/no-import-cycles.mjs';

/** Forbids imports that match `regex` in `files`. The reasons are in docs/architecture.md. */
const border = (files, regex, message) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
});
const folders = (...names) => `^\\..*/(${names.join('|')})/`;
const serverInternals = '/server/(?!protocol/)';
const editor = '^vscode($|-language)';
const syntaxTrees = '^web-tree-sitter';
const fileSystem = '^node:fs';
const any = (...patterns) => patterns.join('|');

export default defineConfig(
  { ignores: ['dist', 'test/fixtures', 'test/workspace'] },
  js.configs.recommended,
  {
    files: ['{extension,server,webview}/**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      // Columns are indexed in hot loops, where a bounds check per read would only be noise.
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  {
    files: ['{extension,server,webview}/**/*.{ts,tsx}'],
    plugins: { local: { rules: { 'no-import-cycles': noImportCycles } } },
    rules: { 'local/no-import-cycles': 'error' },
  },
  {
    files: ['test/**/*.{ts,tsx,mjs}', 'extension/packaging/*.mjs', '*.mjs'],
    extends: [typescript.configs.recommended],
    languageOptions: { globals: globals.node },
  },
  {
    files: ['server/source/{index,solve,rules}/**', 'server/link/**'],
    ignores: ['**/{lexicon,words,captured-path}.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: String.raw`:not(CallExpression[callee.name=unicode]) > Literal[regex.pattern=/\\[wWb]|A-Z|a-z/], NewExpression[callee.name=RegExp] TemplateElement[value.raw=/\\[wWb]/]`,
          message:
            'Names may have letters of any script: pass the pattern to unicode() of server/source/unicode.ts.',
        },
      ],
    },
  },
  border(['extension/**'], serverInternals, 'The extension knows only server/protocol.'),
  border(['webview/**'], any(serverInternals, '^node:', editor), 'The page knows only server/protocol.'),
  border(['server/protocol/**'], '^(?!\\./)', 'The protocol depends on nothing.'),
  border(
    ['server/source/markup/**'],
    any(folders('index', 'solve', 'rules', 'workspace'), syntaxTrees),
    'The catalogue is data.',
  ),
  border(
    ['server/source/index/**'],
    any(folders('solve', 'rules', 'workspace'), editor, fileSystem),
    'An index depends on one text alone.',
  ),
  border(
    ['server/source/solve/**'],
    any(folders('rules', 'workspace', 'index/\\w+'), syntaxTrees, editor, fileSystem),
    'The solver knows no file, no language and no wording.',
  ),
  border(
    ['server/source/rules/**'],
    any(folders('workspace', 'index/\\w+'), syntaxTrees, editor),
    'Rules know neither syntax trees nor LSP.',
  ),
  border(['server/{source/workspace,link}/**'], editor, 'Only server/lsp speaks to an editor.'),
  border(
    ['server/trace/model/**'],
    folders('importers', 'frames', 'checks', 'queries'),
    'The model knows no format.',
  ),
  border(
    ['server/trace/frames/**'],
    folders('importers', 'checks', 'queries'),
    'Frames know no format and no wording.',
  ),
  border(
    ['server/trace/record/**'],
    folders('importers', 'frames', 'checks', 'queries'),
    'The recorder only stores events.',
  ),
  border(['server/trace/importers/**'], folders('checks', 'queries'), 'Importers only fill the model.'),
  border(['server/trace/{checks,queries}/**'], folders('importers'), 'Checks and queries know no format.'),
);
