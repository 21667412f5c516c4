/** Generates C++ functions whose zones balance on every path, and in which every end can be reached. */

import fc from 'fast-check';

const PAIRS = {
  sokol: ['sg_push_debug_group("zone");', 'sg_pop_debug_group();'],
  vulkan: ['vkCmdBeginDebugUtilsLabelEXT(cmd, &label);', 'vkCmdEndDebugUtilsLabelEXT(cmd);'],
  pix: ['PIXBeginEvent(list, 0, "zone");', 'PIXEndEvent(list);'],
  openGl: ['glPushDebugGroup(0, 0, -1, "zone");', 'glPopDebugGroup();'],
  functions: ['open_label(cmd, "zone");', 'close_label(cmd);'],
  macros: ['ZONE_BEGIN("zone");', 'ZONE_END();'],
  methods: ['device.BeginMarker("zone");', 'device.EndMarker();'],
} as const;
/** Each with the ends that work on its stack. One of those under a live guard would end the guard's zone. */
const GUARDS = [
  { declaration: 'TracyGpuZone("zone");', rivals: [] as string[] },
  { declaration: 'PIXScopedEvent(list, 0, "zone");', rivals: [PAIRS.pix[1], PAIRS.methods[1]] },
  { declaration: 'ScopedLabel guard(cmd, "zone");', rivals: [PAIRS.vulkan[1], PAIRS.functions[1]] },
];
const LOOPS = [
  ['for (int i = 0; i < scene.count; ++i) {', '}'],
  ['for (auto& mesh : scene.meshes) {', '}'],
  ['while (scene.next()) {', '}'],
  ['do {', '} while (scene.next());'],
] as const;
const FLAGS = ['a', 'b', 'scene.debug'];
const OPTIONS = ['WITH_MARKERS', 'WITH_SHADOWS'];
const MAX_DEPTH = 4;

export const WRAPPERS = `
inline void open_label(VkCommandBuffer cmd, const char* name) { vkCmdBeginDebugUtilsLabelEXT(cmd, name); }
inline void close_label(VkCommandBuffer cmd) { vkCmdEndDebugUtilsLabelEXT(cmd); }
#define ZONE_BEGIN(name) sg_push_debug_group(name)
#define ZONE_END() sg_pop_debug_group()
struct Device {
  void BeginMarker(const char* name) { PIXBeginEvent(list, 0, name); }
  void EndMarker() { PIXEndEvent(list); }
};
struct ScopedLabel {
  ScopedLabel(VkCommandBuffer cmd, const char* name) : cmd(cmd) { open_label(cmd, name); }
  ~ScopedLabel() { close_label(cmd); }
  VkCommandBuffer cmd;
};`;

type Jump = 'return' | 'break' | 'continue';

export type Statement =
  | { kind: 'draw' }
  | { kind: 'exit'; jump: Jump }
  /** With `when`, both the begin and the end stand under that flag or build option. */
  | { kind: 'zone'; api: keyof typeof PAIRS; when?: string; body: Statement[] }
  | { kind: 'guard'; form: (typeof GUARDS)[number]; body: Statement[] }
  | { kind: 'if'; test?: string; then: Statement[]; otherwise: Statement[] }
  | { kind: 'switch'; arms: Statement[][] }
  | { kind: 'loop'; form: (typeof LOOPS)[number]; body: Statement[] }
  | { kind: 'lambda'; isStored: boolean; body: Statement[] };

const kind = <Kind extends string>(name: Kind) => fc.constant(name);
const test = fc.constantFrom(undefined, ...FLAGS, ...OPTIONS);

function statements(depth: number): fc.Arbitrary<Statement[]> {
  const leaves: fc.Arbitrary<Statement>[] = [
    fc.record({ kind: kind('draw') }),
    fc.record({ kind: kind('exit'), jump: fc.constantFrom<Jump>('return', 'break', 'continue') }),
  ];
  if (depth === 0) return fc.array(fc.oneof(...leaves), { maxLength: 2 });
  const body = statements(depth - 1);
  const statement = fc.oneof(
    ...leaves,
    { weight: 4, arbitrary: zone(body) },
    fc.record({ kind: kind('guard'), form: fc.constantFrom(...GUARDS), body }),
    fc.record({ kind: kind('if'), test, then: body, otherwise: body }),
    fc.record({ kind: kind('switch'), arms: fc.array(body, { minLength: 1, maxLength: 3 }) }),
    fc.record({ kind: kind('loop'), form: fc.constantFrom(...LOOPS), body }),
    fc.record({ kind: kind('lambda'), isStored: fc.boolean(), body }),
  );
  return fc.array(statement, { maxLength: 3 });
}

function zone(body: fc.Arbitrary<Statement[]>): fc.Arbitrary<Statement> {
  const api = fc.constantFrom(...(Object.keys(PAIRS) as (keyof typeof PAIRS)[]));
  return fc.record({ kind: kind('zone'), api, when: fc.oneof(fc.constant(undefined), test), body });
}

/** Each has a zone, and so an end to remove. */
export const programs: fc.Arbitrary<Statement[]> = fc
  .tuple(statements(MAX_DEPTH - 1), zone(statements(MAX_DEPTH - 1)))
  .map(([before, last]) => [...before, last]);

interface Context {
  /** The zones that a jump from here would leave open, outermost first. A covered one has a guard on top. */
  open: { end: string; when?: string; isCovered?: boolean }[];
  /** How many of them are outside the statement that each possible jump leaves. */
  outside: Partial<Record<Jump, number>>;
  /** The flags and options that enclosing tests have decided. To test one again would make dead code. */
  known: Record<string, boolean>;
}

class Printer {
  ends = 0;
  private names = 0;

  constructor(private readonly omittedEnd?: number) {}

  all(list: Statement[], context: Context): string[] {
    return list.flatMap((statement) => this.one(statement, context));
  }

  private one(statement: Statement, context: Context): string[] {
    const { open, outside } = context;
    switch (statement.kind) {
      case 'draw':
        return ['draw(scene);'];
      case 'exit':
        return this.exit(statement.jump in outside ? statement.jump : 'return', context);
      case 'zone': {
        const [begin, end] = PAIRS[statement.api];
        const when = undecided(statement.when, context);
        const body = this.all(statement.body, { ...context, open: [...open, { end, when }] });
        return [...under(when, [begin]), 'draw(scene);', ...body, ...under(when, this.end(end))];
      }
      case 'guard': {
        const { declaration, rivals } = statement.form;
        const below = open.map((each) => (rivals.includes(each.end) ? { ...each, isCovered: true } : each));
        return braced('{', [
          declaration,
          'draw(scene);',
          ...this.all(statement.body, { ...context, open: below }),
        ]);
      }
      case 'if': {
        const test = undecided(statement.test, context) ?? this.freshTest();
        const arm = (list: Statement[], holds: boolean) =>
          this.all(list, { ...context, known: { ...context.known, [test]: holds } });
        return under(test, arm(statement.then, true), arm(statement.otherwise, false));
      }
      case 'switch': {
        const inner = { ...context, outside: { ...outside, break: open.length } };
        const arms = statement.arms.flatMap((arm, index) =>
          braced(index === 2 ? 'default: {' : `case ${index}: {`, [...this.all(arm, inner), 'break;']),
        );
        return braced(`switch (scene.mode${this.names++}) {`, arms);
      }
      case 'loop': {
        const inner = { ...context, outside: { ...outside, break: open.length, continue: open.length } };
        return braced(statement.form[0], this.all(statement.body, inner), statement.form[1]);
      }
      case 'lambda': {
        const body = this.all(statement.body, { ...context, open: [], outside: { return: 0 } });
        if (!statement.isStored) return braced('scene.visit([&] {', body, '});');
        const name = `step${this.names++}`;
        return [...braced(`auto ${name} = [&] {`, body, '};'), `${name}();`];
      }
    }
  }

  private exit(jump: Jump, context: Context): string[] {
    const left = context.open.slice(context.outside[jump]);
    if (left.some(({ isCovered }) => isCovered)) return [];
    const ends = left
      .filter(({ when }) => when === undefined || context.known[when] !== false)
      .reverse()
      .flatMap(({ end, when }) => under(undecided(when, context), this.end(end)));
    return under(this.freshTest(), [...ends, `${jump};`]);
  }

  private end(call: string): string[] {
    return this.ends++ === this.omittedEnd ? [`// ${call}`] : [call];
  }

  private freshTest(): string {
    return `scene.test${this.names++}()`;
  }
}

const undecided = (test: string | undefined, { known }: Context) =>
  test === undefined || test in known ? undefined : test;

const braced = (head: string, lines: string[], foot = '}') => [
  head,
  ...lines.map((line) => `  ${line}`),
  foot,
];

function under(test: string | undefined, then: string[], otherwise: string[] = []): string[] {
  if (test === undefined) return then;
  const hasElse = otherwise.length > 0;
  if (OPTIONS.includes(test))
    return [`#if ${test}`, ...then, ...(hasElse ? ['#else', ...otherwise] : []), '#endif'];
  return [...braced(`if (${test}) {`, then), ...(hasElse ? braced('else {', otherwise) : [])];
}

/** The source of `program` and its number of ends, of which the one at `omittedEnd` is commented out. */
export function print(program: Statement[], omittedEnd?: number) {
  const printer = new Printer(omittedEnd);
  const body = printer.all(program, { open: [], outside: { return: 0 }, known: {} });
  const head = 'void render(Scene& scene, Device& device, VkCommandBuffer cmd, List* list, bool a, bool b) {';
  return { source: braced(head, body).join('\n'), ends: printer.ends };
}
