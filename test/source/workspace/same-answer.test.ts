import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pathOf, workspaceOf } from '../../check-source';

const NAMES = ['BeginNode', 'EndNode', 'drawTree', 'visit', 'flushAll'];
const HEADERS = ['a/x.h', 'a/y.h', 'b/x.h'];
const FILES = [...HEADERS, 'a/main.cpp', 'b/main.cpp'];

const call = fc.constantFrom(...NAMES).map((name) => `${name}(n);`);
const statement = fc.oneof(
  fc.constantFrom('sg_push_debug_group("z");', 'sg_pop_debug_group();'),
  fc.constantFrom('sg_push_debug_group("y");', 'sg_pop_debug_group();', 'if (n.hidden) return;', 'work();'),
  call,
  call.map((each) => `if (n.child) ${each}`),
);
/** Each stands on one line. They call one another freely, and several may have one name. */
const definition = fc
  .tuple(fc.constantFrom(...NAMES), fc.array(statement, { minLength: 1, maxLength: 4 }))
  .map(([name, body]) => `void ${name}(Node& n) { ${body.join(' ')} }`);
const STAMP = 'vkCmdWriteTimestamp(cmd, stage, pool, next++);';
/** Markup that is inferred from what several functions do together. */
const inferred = fc.constantFrom(
  'void replay() { for (auto& c : all) switch (c.op) { case Op::In: BeginNode(n); break; case Op::Out: EndNode(n); break; } }',
  'void play() { for (auto& c : all) switch (c.op) { case Op::In: sg_push_debug_group(c.name); break; case Op::Out: sg_pop_debug_group(); break; } }',
  'void BeginNode(Node& n) { write(Op::In, n); }',
  'void EndNode(Node& n) { write(Op::Out); }',
  `void Timer::Alpha() { ++depth; ${STAMP} }`,
  `void Timer::Omega() { ${STAMP} --depth; }`,
  'void visit(Node& n) { Timer timer; timer.Alpha(); if (n.hidden) return; timer.Omega(); }',
);
const include = fc.constantFrom('x.h', 'y.h', 'b/x.h').map((path) => `#include "${path}"`);
const lines = fc.uniqueArray(
  fc.oneof({ weight: 3, arbitrary: definition }, { weight: 2, arbitrary: inferred }, include),
  { maxLength: 5 },
);
const program = fc.dictionary(fc.constantFrom(...FILES), lines, { minKeys: 2 });

const textsOf = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, each]) => [name, each.join('\n')]));

/** A place is given by the text of its line, which goes with it when it moves. */
async function answerOf(files, workspace = workspaceOf(textsOf(files))) {
  const { diagnostics, sites } = await workspace.check();
  const problems = diagnostics.map(({ file, start, rule, message }) => {
    const name = Object.keys(files).find((each) => pathOf(each) === file);
    return `${name}: ${files[name][start.line - 1]}: ${start.column} ${rule} ${message}`;
  });
  return { sites, problems: problems.sort() };
}

/** @param other Gives the answer in another way. */
async function expectSameAnswer(extra, other) {
  let problems = 0;
  await fc.assert(
    fc.asyncProperty(program, extra, async (files, choice) => {
      const answer = await answerOf(files);
      expect(await other(files, choice)).toEqual(answer);
      problems += answer.problems.length;
    }),
    { seed: 1, numRuns: 60 },
  );
  expect(problems).toBeGreaterThan(15);
}

const shuffled = (items, keys) =>
  items
    .map((item) => ({ item, key: keys.next().value }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);

test('the order of files and of definitions changes nothing', () =>
  expectSameAnswer(fc.infiniteStream(fc.noBias(fc.nat())), (files, keys) =>
    answerOf(
      Object.fromEntries(
        shuffled(Object.entries(files), keys).map(([name, each]) => [name, shuffled(each, keys)]),
      ),
    ),
  ));

const unrelated = fc.dictionary(
  fc.constantFrom('a/0.cpp', 'b/z.h', 'c/x.cpp', 'top.h'),
  fc.subarray([
    '#include "x.h"',
    'struct Pen { void visit(Ink& n) { dry(); } };',
    'void other() { work(); }',
  ]),
  { minKeys: 1 },
);

test('unrelated files change nothing', () =>
  expectSameAnswer(unrelated, (files, others) => answerOf({ ...others, ...files })));

const edits = fc.array(fc.tuple(fc.constantFrom(...FILES), lines), { minLength: 1, maxLength: 3 });

test('edits that lead back to the same text change nothing', () =>
  expectSameAnswer(edits, async (files, detour) => {
    const workspace = workspaceOf(textsOf(files));
    for (const [name, each] of [...detour, ...detour.map(([name]) => [name, files[name]])]) {
      await workspace.check();
      if (each) workspace.setDocument(pathOf(name), each.join('\n'));
      else workspace.closeDocument(pathOf(name));
    }
    return answerOf(files, workspace);
  }));
