import { variablesIn } from '../index/expressions';
import type { Assignment, Expression, Lambda, Parameter } from '../index/zone-program';
import { holdsName, isPool, mayFetchList, withoutHandle } from '../markup/name-hints';
import { leadingWord, unicode } from '../unicode';
import { FETCHED, type Mark } from './marks';

export interface Variable {
  type?: string;
  isPointer?: boolean;
  isStatic?: boolean;
  scope: Scope;
  isParameter: boolean;
  /** What was assigned to it or to its members, oldest first. */
  contents: Assignment[];
  lambda?: Lambda;
  /** Whether it got its value in an inner block, which may not have run. */
  isSetWithin?: boolean;
  /** For a parameter of a lambda that is bound in place: what it is given, unaliased, or null if that is unknown. */
  argument?: string | null;
}

const PATH = unicode(/^[\w.]+$/);
/** The only string of `name ? name : "unnamed"` or `name ?? "unnamed"` stands in for a name that is missing. */
const DEFAULT_NAME = unicode(/^[^"']*(?:\?[^"']*:|\?\?|\|\||_or\()[\w(]*["'][^"']*["']\)*$/);
const MAX_INDIRECTIONS = 3;

/** A block, and what is known of the variables declared in it. */
export class Scope {
  /** The guards that die at its end. */
  readonly guards: Mark[] = [];
  private readonly variables = new Map<string, Variable>();
  /** The members that a constructor has set to its parameters. All its scopes share them. */
  private readonly initialised: Map<string, string>;

  constructor(
    readonly id: number,
    private readonly parent?: Scope,
    parameters: Parameter[] = [],
  ) {
    this.initialised = parent?.initialised ?? new Map<string, string>();
    for (const { name, type, isPointer } of parameters)
      this.variables.set(name, { type, isPointer, scope: this, isParameter: true, contents: [] });
  }

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.parent?.find(name);
  }

  record(assignment: Assignment): void {
    const { variable: text, declares, value } = assignment;
    if (declares)
      this.variables.set(text, {
        type: declares.type,
        isPointer: declares.isPointer,
        isStatic: declares.isStatic,
        scope: this,
        isParameter: false,
        contents: [],
      });
    const variable = this.find(leadingWord(text));
    if (!variable || !value) return;
    variable.contents.push(assignment);
    if (!PATH.test(text) || text.includes('.')) return;
    variable.lambda = value.lambda;
    variable.isSetWithin = variable.scope !== this;
  }

  /** Notes what a constructor sets a member to, so that a zone on the member is one on the caller's argument. */
  initialise(member: string, value = ''): void {
    if (this.find(value)?.isParameter) this.initialised.set(member, value);
    else this.initialised.delete(member);
  }

  /** What a local that is declared with no type, and set only once, was set to. Otherwise `text` itself. */
  initialValue(text: string): string {
    const variable = this.find(text);
    const [only, ...others] = variable?.isParameter || variable?.type ? [] : (variable?.contents ?? []);
    return only?.variable === text && others.length === 0 && !only.value!.isConverted
      ? only.value!.text
      : text;
  }

  /** What a local was set to, if it was set only once. */
  onlyValueOf(name: string): string | undefined {
    const variable = this.find(name);
    const values = variable?.isParameter ? [] : variable?.contents.filter((each) => each.variable === name);
    return values?.length === 1 ? values[0]!.value!.text : undefined;
  }

  /** Follows `auto* list = m_list.Get()` back to `m_list`. */
  unalias(text: string, indirections = MAX_INDIRECTIONS): string {
    const root = leadingWord(text);
    const argument = this.find(root)?.argument;
    if (argument !== undefined)
      return argument === null ? text + FETCHED : argument + text.slice(root.length);
    if (!this.find(root) && this.initialised.has(root))
      return this.initialised.get(root)! + text.slice(root.length);
    const alias = this.onlyValueOf(root) ?? '';
    if (withoutHandle(alias) !== alias) return alias + text.slice(root.length);
    // A getter's result may alias any other list. As a call, it is never taken for a different list, and still equals itself.
    if (!PATH.test(alias) && mayFetchList(alias)) return text + FETCHED;
    const isAlias = PATH.test(alias) && !isPool(alias) && indirections > 0;
    return isAlias ? this.unalias(alias + text.slice(root.length), indirections - 1) : text;
  }

  /** Follows a name through the local variables and structs that carry it, to its literal or parameter. */
  traceName(name: Expression, indirections = MAX_INDIRECTIONS): Expression {
    if (DEFAULT_NAME.test(name.text) && this.hasParameterIn(name.text)) return { text: name.text };
    if (name.literal !== undefined || indirections === 0) return name;
    const assignments = variablesIn(name.text)
      .map((each) => this.find(each))
      .flatMap((variable) => (variable && !variable.isParameter ? variable.contents : []));
    const source =
      assignments.findLast(({ variable }) => holdsName(variable.replace(/^[^.]*/, ''))) ??
      assignments.findLast(({ variable }) => !variable.includes('.'));
    const traced = source?.value && this.traceName(source.value, indirections - 1);
    return traced && (traced.literal !== undefined || this.hasParameterIn(traced.text)) ? traced : name;
  }

  private hasParameterIn(text: string): boolean {
    return variablesIn(text).some((each) => this.find(each)?.isParameter);
  }
}
