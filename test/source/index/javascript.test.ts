import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check, checkQuiet, pathOf, workspaceOf } from '../../check-source';

/** `PUSH` and `POP` stand for a debug group on `pass`. */
const expand = (source: string) =>
  source.replaceAll('PUSH', "pass.pushDebugGroup('zone')").replaceAll('POP', 'pass.popDebugGroup()');
const inFunction = (body: string) => ({ 'a.ts': expand(`async function draw(pass, a, b) {\n${body}\n}`) });
const LEAK = expand('\n  PUSH;\n  if (skip) return; // expect: unclosed-zone\n  POP;\n');

describe('finds the functions in', () => {
  test.each([
    ['a declaration', 'a.js', `export default async function* draw(pass) {${LEAK}}`],
    ['an anonymous export', 'a.js', `export default function (pass) {${LEAK}}`],
    [
      'a method',
      'a.ts',
      `abstract class A<T> extends B { @bound protected static async draw<U>(pass: P): void {${LEAK}} }`,
    ],
    ['a private method', 'a.js', `class A { #draw(pass) {${LEAK}} }`],
    ['a constructor', 'a.js', `const A = class { constructor(pass) {${LEAK}} };`],
    ['a field', 'a.ts', `class A { draw = (pass: P) => {${LEAK}}; }`],
    ['a constant', 'a.mjs', `export const draw = function (pass) {${LEAK}};`],
    ['an object', 'a.js', `const a = { draw(pass) {${LEAK}}, blit: (pass) => {${LEAK}} };`],
    ['a prototype', 'a.cjs', `A.prototype.draw = function (pass) {${LEAK}};`],
    ['a module wrapper', 'a.js', `(function (root) { function draw(pass) {${LEAK}} })(this);`],
    ['a namespace', 'a.ts', `namespace gfx { export function draw(pass) {${LEAK}} }`],
    [
      'another function',
      'a.js',
      `function main() { requestAnimationFrame(frame); function frame() {${LEAK}} }`,
    ],
    ['a callback of a script', 'a.js', `requestAnimationFrame(() => {${LEAK}});`],
    ['JSX', 'a.jsx', `const View = () => <canvas onClick={() => {${LEAK}}}>it's {a}</canvas>;`],
    ['code with a cast', 'a.ts', `function draw(p) { const pass = <Pass>p;${LEAK}}`],
    ['CRLF lines', 'a.js', `function draw(pass) {\r${LEAK.replaceAll(';\n', ';\r\n')}}`],
  ])('%s', (_, name, text) => check({ [name]: text }));
});

test('checks the top-level code of a script', () =>
  check({
    'a.js': expand(`
      function mark(pass) { PUSH; }
      const unmark = (pass) => POP;
      for (const mesh of await load()) {
        mark(pass);
        if (mesh.hidden) continue; // expect: unclosed-zone
        unmark(pass);
      }`),
  }));

describe('is quiet about', () => {
  test.each([
    ['finally', 'PUSH; try { if (a) return; await b(); } finally { POP; }'],
    ['an end in the handler', 'PUSH; try { b(); } catch { POP; return; } POP;'],
    ['a switch', "PUSH; switch (a) { case 'x': case 'y': POP; break; default: POP; }"],
    ['a labelled loop', 'rows: for (const r of a) { PUSH; for (;;) { if (b()) { POP; continue rows; } } }'],
    ['a labelled block', 'PUSH; done: { if (a) break done; b(); } POP; done: { if (b) break done; }'],
    ['short circuits', 'a && PUSH; b(); if (a) POP;'],
    ['optional calls', "pass?.pushDebugGroup('x'); if (pass) POP;"],
    ['an optional begin alone', "pass?.pushDebugGroup('x'); POP;"],
    ['optional methods', "pass.pushDebugGroup?.('x'); pass.popDebugGroup?.();"],
    [
      'feature tests',
      "if (pass.pushDebugGroup) PUSH; if (typeof pass.popDebugGroup === 'function') { POP; }",
    ],
    ['assertions on the receiver', "pass!.pushDebugGroup('x'); (pass as Pass).popDebugGroup();"],
    ['a return from a callback', 'PUSH; a.forEach((mesh) => { if (mesh) return; b(); }); POP;'],
    ['a return from a function called at once', 'PUSH; (() => { if (a) return; b(); })(); POP;'],
    ['an end in a promise callback', 'PUSH; a.then(() => POP);'],
    ['an end in a timer', 'PUSH; setTimeout(() => { POP; });'],
    ['an await', 'PUSH; await a; POP;'],
    ['a hoisted function', 'PUSH; if (a) return leave(); leave(); function leave() { POP; }'],
    ['a disposable literal', 'PUSH; using group = { [Symbol.dispose]: () => POP }; if (a) return;'],
    [
      'a disposable stack',
      'using stack = new DisposableStack(); PUSH; stack.defer(() => POP); if (a) return;',
    ],
    ['the end of the process', 'PUSH; if (a) { process.exit(1); return; } POP;'],
  ])('%s', (_, body) => checkQuiet(inFunction(body)));
});

describe('warns about', () => {
  test.each([
    ['a throw', "PUSH;\nif (a) throw new Error('no'); // expect: info unclosed-zone\nPOP;"],
    ['a case that returns', 'PUSH;\nswitch (a) {\ncase 1: return; // expect: unclosed-zone\n}\nPOP;'],
    [
      'a labelled continue',
      'rows: for (const r in a) { PUSH;\nwhile (b()) if (r) continue rows; // expect: unclosed-zone\nPOP; }',
    ],
    ['a break from a block', 'done: { PUSH;\nif (a) break done; // expect: unclosed-zone\nPOP; }'],
    [
      'an exit between optional calls',
      "pass?.pushDebugGroup('x');\nif (a) return; // expect: unclosed-zone\npass?.popDebugGroup();",
    ],
    ['an end too many', 'PUSH; POP;\nPOP; // expect: unmatched-end'],
  ])('%s', (_, body) => check(inFunction(body)));

  test.each([
    ['`shadow ${a}`', 'shadow ${a}'],
    ["'x'", '"x"'],
  ])('the zone named %s by that name', async (argument, name) => {
    const body = `pass.pushDebugGroup(${argument});\nif (a) return; // expect: unclosed-zone\nPOP;`;
    expect((await check(inFunction(body))).diagnostics[0]!.message).toContain(name);
  });
});

describe('sees through', () => {
  const between = (begin: string, end: string) =>
    `\n${begin};\nif (skip) return; // expect: unclosed-zone\n${end};\n`;
  const FUNCTIONS = expand('export function enter(pass) { PUSH; }\nexport const leave = (pass) => POP;');
  const CLASS = expand('export class Marks { begin(pass) { PUSH; } end(pass) { POP; } }');

  test.each([
    ['imported functions', FUNCTIONS, `function f() {${between('enter(p)', 'leave(p)')}}`],
    [
      'a whole module',
      FUNCTIONS,
      `import * as m from './marks'; function f() {${between('m.enter(p)', 'm.leave(p)')}}`,
    ],
    [
      'a renamed import',
      FUNCTIONS,
      `import { leave as out } from './marks'; function f() {${between('enter(p)', 'out(p)')}}`,
    ],
    [
      'functions that methods are named after',
      FUNCTIONS,
      `class A { leave(p) {} f() {${between('enter(p)', 'leave(p)')}} }`,
    ],
    ['an annotated parameter', CLASS, `function f(m: Marks | null) {${between('m.begin(p)', 'm.end(p)')}}`],
    [
      'a constructed variable',
      CLASS,
      `function f() { const m = new Marks();${between('m.begin(p)', 'm.end(p)')}}`,
    ],
    [
      'a private field',
      CLASS,
      `class A { #m = new Marks(); f() {${between('this.#m.begin(p)', 'this.#m.end(p)')}} }`,
    ],
    [
      'a parameter property',
      CLASS,
      `class A { constructor(private m: Marks) {} f() {${between('this.m.begin(p)', 'this.m.end(p)')}} }`,
    ],
    ['a base class', CLASS, `class A extends Marks { f() {${between('super.begin(p)', 'this.end(p)')}} }`],
    [
      'static methods',
      CLASS.replaceAll(/begin|end/g, 'static $&'),
      `function f() {${between('Marks.begin(p)', 'Marks.end(p)')}}`,
    ],
    [
      "PlayCanvas's markers",
      '',
      `function f() {${between("pc.DebugGraphics.pushGpuMarker(d, 'x')", 'pc.DebugGraphics.popGpuMarker(d)')}}`,
    ],
  ])('%s', (_, marks, user) => check({ 'marks.ts': marks, 'user.ts': user }));

  test('a class that `using` disposes of', () =>
    checkQuiet({
      'a.ts': expand(`
        class Group { constructor(pass) { PUSH; } [Symbol.dispose]() { POP; } }
        function f(pass) { using group = new Group(pass); if (skip) return; draw(); }`),
    }));

  test("neither an unrelated class nor another module's private function", () =>
    check({
      'marks.ts': CLASS + FUNCTIONS.replaceAll('export ', ''),
      'user.ts': `class Timer { begin(p) {} end(p) {} }
        function f(m: Timer) { m.begin(p); enter(p); if (skip) return; leave(p); m.end(p); }`,
    }));
});

test.each([
  ['a.min.js', `function draw(pass) {${LEAK}}`],
  ['a.d.ts', `function draw(pass) {${LEAK}}`],
  ['bundle.js', expand('function f(pass){PUSH;if(a){return}POP}').repeat(100)],
])('passes over %s', async (name, text) => {
  expect(await workspaceOf({ [name]: text }).check()).toMatchObject({ sites: 0, diagnostics: [] });
});

test('checks the methods after one that is half typed', () =>
  check({
    'a.js': expand(`class A {
 first(pass) {
  PUSH;
  if (a) { draw(
  POP;
 }
 second(pass) {${LEAK} }
}`),
  }));

test('half-typed code neither crashes nor floods', async () => {
  const marks = expand(`export class Marks {
  pushMark(pass) {
    PUSH;
  }
  popMark(pass) {
    POP;
  }
  draw(pass, meshes) {
    this.pushMark(pass);
    for (const { count } of meshes) {
      switch (count) {
        case 0:
          continue;
      }
      pass?.draw(count);
    }
    this.popMark(pass);
  }
}
`);
  const user = (index: number) => `function f${index}(m: Marks) { m.pushMark(p); draw(); m.popMark(p); }`;
  const workspace = workspaceOf({
    'users.ts': Array.from({ length: 10 }, (_, index) => user(index)).join('\n'),
  });
  const typed = fc.constantFrom(
    ..."{}()[`'.<".split(''),
    'if (',
    'const x = ',
    '=> {',
    'new ',
    'try {',
    'switch (',
  );
  const lineEnds = [...marks.matchAll(/\n/g)].map(({ index }) => index);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...lineEnds), typed, async (at, text) => {
      const edited = `${marks.slice(0, at)} ${text}${marks.slice(at)}`;
      workspace.setDocument(pathOf('marks.ts'), edited);
      expect((await workspace.check()).diagnostics.length, edited).toBeLessThanOrEqual(1);
    }),
    { seed: 3, numRuns: 200 },
  );
});
