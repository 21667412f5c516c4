import { resolve } from 'node:path';
import { expect } from 'vitest';
import { Workspace } from '../server/source/workspace/workspace';

type Files = string | Record<string, string>;

const EXPECTATION = /(?:\/\/|#) expect: (.*)$/;
export const pathOf = (name: string) => resolve('/project', name);
const byName = (files: Files) => (typeof files === 'string' ? { 'a.cpp': files } : files);

export function workspaceOf(files: Files, roots = [pathOf('.')]) {
  const workspace = new Workspace(roots);
  for (const [name, text] of Object.entries(byName(files))) workspace.setDocument(pathOf(name), text);
  return workspace;
}

export const diagnose = async (files: Files) => (await workspaceOf(files).check()).diagnostics;

/**
 * Asserts that the diagnostics are exactly those that the source announces: a line that ends in
 * `// expect: RULE` has a warning or an error of that rule, and one with `// expect: info RULE` has a remark.
 */
export async function check(files: Files, roots?: string[]) {
  const expected = Object.entries(byName(files)).flatMap(([name, text]) =>
    text.split('\n').flatMap((line, index) => {
      const rules = EXPECTATION.exec(line)?.[1].split(', ') ?? [];
      return rules.map((rule) => `${pathOf(name)}:${index + 1} ${rule}`);
    }),
  );
  const report = await workspaceOf(files, roots).check();
  const found = report.diagnostics.map(
    ({ file, start, severity, rule }) => `${file}:${start.line} ${severity === 'info' ? 'info ' : ''}${rule}`,
  );
  expect(found.sort()).toEqual(expected.sort());
  return report;
}

/** The same for correct code, which must also have been recognised: silence alone could be blindness. */
export async function checkQuiet(files: Files, roots?: string[]) {
  expect((await check(files, roots)).sites).toBeGreaterThan(0);
}

/** A function around `body`, in which `push("name");` and `pop();` are sokol's debug groups. */
export const inFunction = (body: string) =>
  `void draw_pass(Scene& scene, bool a, bool b) {\n${body}\n}\n`
    .replaceAll(/\bpush\(/g, 'sg_push_debug_group(')
    .replaceAll(/\bpop\(/g, 'sg_pop_debug_group(');
