import { extname } from 'node:path';
import { expect } from 'vitest';
import { applyEdits } from '../../../server/source/rules/fixes/fix';
import { loadGrammar } from '../../../server/source/index/grammar';
import { safeFixes } from '../../../server/source/workspace/safe-fixes';
import { workspaceOf } from '../../check-source';

const GRAMMARS = { '.rs': 'rust', '.cs': 'c-sharp', '.js': 'javascript', '.ts': 'typescript' };

async function syntaxErrors(name: string, text: string) {
  // No grammar reads Objective-C as it stands. There, damage would show as a diagnostic.
  if (extname(name) === '.mm') return 0;
  const parse = await loadGrammar(GRAMMARS[extname(name)] ?? 'cpp');
  return parse(text, (root) => root.toString().match(/\((?:ERROR|MISSING)/g)?.length ?? 0);
}

/**
 * The text after each fix for the first diagnostic, by the fix's title. Asserts of each that it removes
 * a diagnostic, brings no other, and parses as well as before.
 */
export async function fixed(text: string, name = 'a.cpp', others: Record<string, string> = {}) {
  const check = (source: string) => workspaceOf({ ...others, [name]: source }).check();
  const workspace = workspaceOf({ ...others, [name]: text });
  const report = await workspace.check();
  const { diagnostics } = report;
  expect(diagnostics).not.toEqual([]);
  const { fixes } = await safeFixes(workspace, report, diagnostics.slice(0, 1));
  const results: Record<string, string> = {};
  for (const { title, edits } of fixes[0]) {
    const result = applyEdits(text, edits);
    const left = (await check(result)).diagnostics.map(({ message }) => message);
    expect(left.length, result).toBeLessThan(diagnostics.length);
    expect(
      diagnostics.map(({ message }) => message),
      result,
    ).toEqual(expect.arrayContaining(left));
    expect(await syntaxErrors(name, result), result).toBeLessThanOrEqual(await syntaxErrors(name, text));
    results[title] = result;
  }
  return results;
}

/** Takes a text whose lines start with `-`, `+` or a space, and asserts that the fix makes just that change. */
export async function expectFix(
  title: RegExp,
  diff: string,
  name = 'a.cpp',
  others: Record<string, string> = {},
) {
  const lines = diff.split('\n').slice(1);
  const without = (sign: string) =>
    lines.filter((line) => !line.startsWith(sign)).map((line) => line.slice(1));
  for (const lineBreak of ['\n', '\r\n']) {
    const results = await fixed(`${without('+').join(lineBreak)}${lineBreak}`, name, others);
    const offered = Object.entries(results).flatMap(([each, text]) => (title.test(each) ? [text] : []));
    expect(offered).toEqual([`${without('-').join(lineBreak)}${lineBreak}`]);
  }
}

export async function expectNoFix(
  title: RegExp,
  text: string,
  name = 'a.cpp',
  others: Record<string, string> = {},
) {
  expect(Object.keys(await fixed(text, name, others)).filter((each) => title.test(each))).toEqual([]);
}
