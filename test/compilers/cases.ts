import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { applyEdits } from '../../server/source/rules/fixes/fix';
import { safeFixes } from '../../server/source/workspace/safe-fixes';
import { workspaceOf } from '../check-source';

/** A faulty case, or the text after one of its fixes. */
export interface Program {
  /** An identifier, by which the compiler's errors and the output are told apart. */
  id: string;
  text: string;
}

/** Builds all the programs at once, runs them if it can, and gives what they print, each after a line `== ID`. */
export type Compiler = (programs: Program[], folder: string) => Promise<{ errors: string; output: string }>;

export const fixture = (name: string) =>
  readFileSync(join(import.meta.dirname, '../fixtures/fixes', name), 'utf8');

export const execute = (program: string, args: string[], cwd: string, env = {}) =>
  promisify(execFile)(program, args, { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 26 }).then(
    ({ stdout }) => ({ errors: '', output: stdout }),
    ({ message, stdout }) => ({ errors: `${message}\n${stdout}`, output: '' }),
  );

async function fixesOf(name: string, text: string) {
  const workspace = workspaceOf({ [name]: text });
  const report = await workspace.check();
  const { fixes } = await safeFixes(workspace, report, report.diagnostics);
  const results = fixes.flat().map(({ title, edits }) => ({ title, text: applyEdits(text, edits) }));
  return { faults: report.diagnostics.length, results };
}

/**
 * A test for each case of a language. Every fix must compile, do the same work and keep it in its zone; one for the
 * only fault must balance the markup. A case under `plain/` must get a fix, and one under `risky/` need not.
 */
export function testFixes(title: string, extension: string, compiler: Compiler | undefined) {
  const cases = fixture(`cases.${extension}.txt`)
    .split(/^==== /m)
    .slice(1)
    .map((part, index) => {
      const [name, text] = part.split(/\n(.*)/s);
      return { name, text, id: `case${index}`, faults: 0, fixes: [] as (Program & { title: string })[] };
    });

  describe.skipIf(!compiler)(title, () => {
    const errors = new Map<string, string>();
    const outputs = new Map<string, string[]>();
    let folder: string;

    beforeAll(async () => {
      folder = mkdtempSync(join(tmpdir(), 'gpu-zones-fixes-'));
      for (const each of cases) {
        const { faults, results } = await fixesOf(`a.${extension}`, each.text);
        Object.assign(each, {
          faults,
          fixes: results.map((fix, at) => ({ ...fix, id: `${each.id}_fix${at}` })),
        });
      }
      // One error stops the batch, so the others are built again without the programs that it names.
      for (let programs: Program[] = cases.flatMap((each) => [each, ...each.fixes]); ;) {
        const result = await compiler!(programs, folder);
        for (const part of result.output.split(/^== /m).slice(1)) {
          const [id, ...lines] = part.trimEnd().split(/\r?\n/);
          outputs.set(id, lines);
        }
        if (result.errors === '') break;
        for (const [line, id] of result.errors.matchAll(/^.*?\b(case\d+(?:_fix\d+)?)\.\w+\b.*\berror\b.*/gm))
          errors.set(id, line);
        if (!programs.some(({ id }) => errors.has(id))) throw new Error(result.errors);
        programs = programs.filter(({ id }) => !errors.has(id));
      }
    }, 600_000);
    afterAll(() => rmSync(folder, { recursive: true, force: true }));

    const printed = (id: string, kind: RegExp) => outputs.get(id)!.filter((line) => kind.test(line));

    test.each(cases.map((each) => [each.name, each] as const))(
      '%s',
      async (name, { id, text, faults, fixes }) => {
        expect(errors.get(id), 'the case itself').toBeUndefined();
        expect(printed(id, /^it crashes/), 'the case itself').toEqual([]);
        expect(faults, 'its warnings').toBeGreaterThan(0);
        if (name.startsWith('plain/')) expect(fixes, 'its fixes').not.toEqual([]);
        for (const fix of fixes) {
          const context = `${fix.title}\n${fix.text}`;
          expect(errors.get(fix.id), context).toBeUndefined();
          expect(printed(fix.id, /^[^#@]/), context).toEqual(printed(id, /^[^#@]/));
          if (faults === 1) expect(printed(fix.id, /^#/), context).toEqual([]);
          // A title that names the call which the end comes before says that its work is left out.
          if (/^(?:Call .* before this|Begin|Wrap)/.test(fix.title))
            expect(printed(fix.id, /^@/).length, context).toBeGreaterThanOrEqual(printed(id, /^@/).length);
        }
        const withCrLf = (source: string) => source.replaceAll('\n', '\r\n');
        const { results } = await fixesOf(`a.${extension}`, withCrLf(text));
        expect(
          results.map((fix) => fix.text),
          'with CRLF',
        ).toEqual(fixes.map((fix) => withCrLf(fix.text)));
      },
    );
  });
}
