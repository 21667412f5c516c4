import { expect, test } from 'vitest';
import { check, checkQuiet, diagnose } from '../../check-source';

const PUSH = 'sg_push_debug_group("z");';
const POP = 'sg_pop_debug_group();';
const LEAK = 'if (n.hidden) return; // expect: unclosed-zone\n';

const inBothOrders = async (run, ...definitions) => {
  await run(definitions.join('\n'));
  await run(definitions.toReversed().join('\n'));
};

test.each([
  ['EndNode', 'drawTree(n.child);'],
  ['EndNode', 'if (n.child) drawTree(n.child);'],
  ['children', 'for (auto& child : n.children) drawTree(child);'],
])('%s, which does `%s` and ends, is the end of its caller', (name, recursion) =>
  inBothOrders(
    check,
    `void ${name}(Node& n) { ${recursion} ${POP} }`,
    `void drawTree(Node& n) {\n${PUSH}\n${LEAK}${name}(n);\n}`,
  ),
);

test('a begin may recurse too', () =>
  inBothOrders(
    check,
    `void BeginNode(Node& n) { ${PUSH} if (n.child) drawTree(n.child); }`,
    `void drawTree(Node& n) {\nBeginNode(n);\n${LEAK}${POP}\n}`,
  ));

test('balanced recursion through both wrappers is quiet', () =>
  inBothOrders(
    checkQuiet,
    `void BeginNode(Node& n) { ${PUSH} if (n.left) drawTree(n.left); }`,
    `void EndNode(Node& n) { if (n.right) drawTree(n.right); ${POP} }`,
    'void drawTree(Node& n) { BeginNode(n); draw(n); EndNode(n); }',
  ));

test('an end that a cycle forgets is reported once', () =>
  inBothOrders(
    check,
    `void drawTree(Node& n) {\n${PUSH} // expect: unclosed-zone\ndraw(n);\ndrawChildren(n);\n}`,
    'void drawChildren(Node& n) { sort(n); if (n.child) drawTree(n.child); }',
  ));

test('a long chain of calls is solved from either end', async () => {
  const chain = Array.from(
    { length: 100 },
    (_, n) => `void EndLevel${n}() { ${PUSH} EndLevel${n + 1}(); ${POP} }`,
  );
  const last = `void EndLevel100() { ${POP} }`;
  const rules = async (definitions) =>
    (await diagnose(definitions.join('\n'))).map(({ message }) => message).sort();
  const forwards = await rules([...chain, last]);
  expect(forwards).not.toEqual([]);
  expect(await rules([last, ...chain.toReversed()])).toEqual(forwards);
});
