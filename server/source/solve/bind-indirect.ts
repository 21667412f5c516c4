/** Binds indirect markup: a command that is queued for replay, or a call through a function pointer. */

import { isDistinctivePointer, soundsLike } from '../markup/name-hints';
import type { Call, Expression, Span } from '../index/zone-program';
import { isWord, unicode } from '../unicode';
import { isLocal } from './bind-effects';
import { type Cursor, siteAt } from './cursor';
import { asUncertain, type Effect, unite } from './effects';
import type { ExportedFact, Library } from './library';
import { type Instruction, type Mark, marksIn } from './marks';
import { tagsIn } from './replayed-commands';
import type { Resolver } from './resolver';
import type { Scope, Variable } from './variables';

const lastName = (text: string): string => unicode(/\w*$/).exec(text)![0];

/** Vulkan names the type of each entry point after it. */
const entryPointOf = (type = ''): string | undefined => /^PFN_(.+)/.exec(type)?.[1];

function agreed(exportedFacts: ExportedFact[]): Effect[] {
  const effects = unite(exportedFacts.map(({ effect }) => (effect ? [{ ...effect, through: [] }] : [])));
  return effects.length > 1 ? asUncertain(effects, 'unknown') : effects;
}

export class IndirectBinder {
  /** The function pointers that the routine sets to markup. */
  readonly pointers: ExportedFact[] = [];
  /** The wrappers whose address is stored in those pointers. They count as called, although no call names them. */
  readonly addressed: Mark[] = [];
  /** Whether the routine's text has any name of the catalogue. */
  private namesMarkup?: boolean;
  /** The last command, and whether it was made in a variable. */
  private previous?: { role: Effect['role']; span: Span; scope: Scope; isStored: boolean };

  constructor(
    private readonly library: Library,
    private readonly resolver: Resolver,
    private readonly mark: (effects: Effect[], call: Call, at: Cursor) => Instruction[],
  ) {}

  /** Binds a call that is neither in the catalogue nor a wrapper, and so may be indirect markup. */
  call(call: Call, at: Cursor): Instruction[] {
    const { name, use, args, span } = call;
    const isStatement = use.kind === 'discarded' || (use.kind === 'returned' && !at.routine.returnType);
    const pointed = isStatement
      ? agreed(this.library.exportedFacts(name).filter(({ isPointer }) => isPointer))
      : [];
    if (pointed.length > 0) return this.mark(pointed, call, at);
    this.noteLoader(call, at);
    if (!this.library.namesCommand()) return [];
    if (!(isStatement || use.kind === 'stored') || args.some(({ lambda }) => lambda)) return [];
    // Of the calls in a chain, only the last would be seen.
    if (call.receiver?.text.includes(`${name}(`)) return [];
    const written = [`${call.qualifier ?? ''}::${name}`, ...args.map(({ text }) => text)];
    const typeArguments = unicode(/^[^(]*?<([\w:]+)>\(/).exec(
      at.routine.text.slice(span.start, span.end),
    )?.[1];
    return this.queue([...written, typeArguments].join(), call, at);
  }

  /** The markup that a local pointer stands for: it is loaded by that name, copied or fetched, or has a type that names it. */
  functionIn({ contents, type }: Variable): string | undefined {
    const { library } = this;
    const value = contents.at(-1)?.value;
    return [value?.literal, value && lastName(value.text.replace(/\(.*\)$/, '')), entryPointOf(type)].find(
      (name) =>
        name &&
        (library.catalogue.isMarkupName(name) ||
          library.exportedFacts(name).some(({ isPointer }) => isPointer)),
    );
  }

  assign(variable: string, value: Expression, at: Cursor): Instruction[] {
    const isKept = !isLocal(variable, at);
    if (isKept) this.notePointer(lastName(variable), value, at);
    if (!this.library.namesCommand()) return [];
    // Assigning a tag to a global or a field sets a state, and queues nothing. A value that is a call has been bound
    // already.
    if ((isKept && isWord(variable)) || !unicode(/^[\w:.]+$/).test(value.text)) return [];
    return this.queue(value.text, this.mentionOf(lastName(value.text), at), at);
  }

  private queue(text: string, call: Call, at: Cursor): Instruction[] {
    const { previous } = this;
    const tags = new Map(tagsIn(text).map(({ name, qualifier }) => [name, qualifier]));
    const exportedFacts = [...tags].flatMap(([name, qualifier]) =>
      this.library
        .exportedFacts(name)
        .filter((each) => !each.isPointer)
        .filter((each) => !qualifier || !each.qualifier || each.qualifier === qualifier),
    );
    const effects = agreed(exportedFacts);
    const role = effects[0]?.role;
    if (!role) return [];
    this.previous = { role, span: call.span, scope: at.scope, isStored: call.use.kind === 'stored' };
    // A command that is made in a variable may be named again on its way into the queue.
    const isRepeated = previous?.isStored && previous.role === role && previous.scope === at.scope;
    const marks = isRepeated && !this.previous.isStored ? [] : marksIn(this.mark(effects, call, at));
    // A tag may be mentioned for other reasons than to queue it, so it is never reported as unpaired.
    return marks.map((mark) => Object.assign(mark, { inferred: 'command', kept: true } as const));
  }

  /** A function that returns an entry point stands for it, as a pointer does. */
  noteGetter(at: Cursor): void {
    const text = entryPointOf(at.routine.returnType);
    if (text) this.notePointer(at.routine.name, { text }, at);
  }

  /** `load(device, "vkCmdEndDebugUtilsLabelEXT", &m_endLabel)`. Only its name tells the pointer from the device. */
  private noteLoader({ args }: Call, at: Cursor): void {
    if (args.length < 2 || !(this.namesMarkup ??= this.library.catalogue.hint.test(at.routine.text))) return;
    const entry = args.find(({ text, literal }) => this.library.catalogue.isMarkupName(literal ?? text));
    const isNamedSo = (name: string): boolean => soundsLike('begin', name) || soundsLike('end', name);
    for (const { text } of entry ? args : [])
      if (isNamedSo(lastName(text)) && !isLocal(text, at)) this.notePointer(lastName(text), entry!, at);
  }

  /** `push = glPushDebugGroup`, and `push = getProcAddress("glPushDebugGroup")`. */
  notePointer(pointer: string, { text, literal }: Expression, at: Cursor): void {
    const { catalogue } = this.library;
    const name = literal ?? unicode(/^(?:\w+::)*(\w+)$/).exec(text)?.[1];
    if (!name || at.scope.find(name) || !isDistinctivePointer(pointer) || catalogue.isMarkupName(pointer))
      return;
    const mention = this.mentionOf(name, at);
    const entry = catalogue.markup(this.resolver.callSite(mention, at.scope));
    // One of many functions for a field such as `video_render` may look like a wrapper because it has lost its end.
    const isMeant = ({ role, workingLayers }: Effect): boolean =>
      !workingLayers || soundsLike(role === 'end' ? 'end' : 'begin', pointer);
    // A field may have the name of a method, whose address needs its class.
    const isAddressed = ({ isSideEffect, uncertainty, through }: Effect): boolean =>
      !isSideEffect && !uncertainty && (text.includes('::') || through[0]?.routine.owner === undefined);
    const effects = entry
      ? [{ ...entry.form, apis: [entry.api], through: [] }]
      : this.resolver.effectsOfEntry(name).filter(isAddressed).filter(isMeant);
    const effect = effects.length === 1 ? effects[0] : undefined;
    const role = effect?.role;
    if (!effect || (role !== 'begin' && role !== 'end')) return;
    const { apis, target, handle, through } = effect;
    const exported = { role, apis, name: effect.name, target, handle };
    this.pointers.push({ name: pointer, routine: at.routine, effect: exported, isPointer: true });
    if (!entry) this.addressed.push({ ...siteAt(at, mention), role, apis, through, uncertainty: 'unknown' });
  }

  /**
   * Makes a stand-in call for a name that is only assigned. Assignments carry no position, so the name is searched for
   * in the text.
   */
  private mentionOf(name: string, { routine }: Cursor): Call {
    const start = Math.max(routine.text.indexOf(name, this.previous?.span.end), 0);
    const span = { start, end: start + name.length };
    return {
      kind: 'call',
      name,
      args: [],
      text: name,
      use: { kind: 'stored', variable: '' },
      span,
      indent: 0,
    };
  }
}
