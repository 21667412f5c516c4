import type { Span } from '../../index/zone-program';
import { unicode, wordsIn } from '../../unicode';
import { type Binding, bindingsOf } from './bindings';
import { bodiesBehind, effectOf, snakeCase } from './effects';
import { between, contains } from './fix';
import type { Job } from './job';
import type { Markup } from './markup';
import { type Call, callsIn, mentions, pathsIn, takes } from './phrases';
import { declarationOf, declarationsIn } from './variables';

export const LEAVES = unicode(/\b(?:(?:co_)?(?:return|await|yield)|throw|goto)\b|\?\s*[;.)]/);
const OTHER_ELEMENT = '_';
export const ELEMENT = /^(.+)\[(\d+)\]$/;

// These match a name in snake case, and are known to record no work.
const HARMLESS =
  /(?:^|_)(?:wait|join|(?:un)?lock|signal|notify|count_down|unwrap|default|push_back)(?:_|$)|^scope$/;
const OPENS_OR_CLOSES = /^(?:begin|open|reset|end(?:_encoding)?|close|finish|commit|release)$/;
const HANDLES_LIST =
  /(?:begin|open|reset|end|close|submit|execute|create|acquire)_(?:gpu_)?command_(?:buffer|list|encoder)s?$|command_encoder_finish$|queue_submit/;

/** What code does to the list of one job. */
export class JobList {
  /** The list as the routine knows it, where the job has a name of its own for it. */
  readonly origin: string;
  /** The job makes or chooses it, so that the same words may mean another list elsewhere. */
  readonly isOwn: boolean;
  /** Its variable is set after its declaration, so that it may be any list. */
  readonly varies: boolean;
  /** The list, and what is made of it, such as a pass. */
  private readonly names: string[];
  /** The same names, as code outside the job knows them. */
  private readonly outerNames: string[];

  constructor(
    private readonly markup: Markup,
    readonly job: Job,
  ) {
    const { code, facts } = markup;
    const bindings = bindingsOf(code).filter(
      ({ value }) => !facts.handOvers.some(({ span }) => contains(value, span)),
    );
    const spelling = (span: Span): string =>
      code.maskedAt(span).replace(/^[&*](?:mut )?|\.[gG]et\(\);?$|;$/g, '');
    const variable = spelling(job.list);
    const declaredAt = ({ start }: Span): number | undefined => declarationOf(code, variable, start)?.at;
    const [alias, ...others] = bindings.filter(
      ({ names, value }) => names.includes(variable) && declaredAt(value) === declaredAt(job.list),
    );
    const isSetLater =
      alias !== undefined &&
      /[;{]/.test(code.maskedAt(between(declaredAt(job.list) ?? 0, alias.value.start - 1)));
    this.varies = isSetLater || others.length > 0;
    const isPlain = alias !== undefined && callsIn(spelling(alias.value)).length === 0;
    this.origin = spelling(isPlain ? alias.value : job.list).replaceAll('->', '.');
    this.isOwn = declarationsIn(code, job.call).some(
      ({ name, at }) => at < job.body.end && mentions(this.origin, [name]),
    );
    const namesOf = (texts: string[], among: Binding[]): string[] =>
      among.reduce(
        (known, { names, value }) => (mentions(this.textOf(value), known) ? [...known, ...names] : known),
        texts.flatMap((text) => pathsIn(text).slice(0, 1)),
      );
    this.names = namesOf([variable, this.origin], bindings);
    const isLocal = declarationsIn(code, job.body).some(({ name }) => name === this.origin);
    this.outerNames = namesOf(
      isLocal ? [] : [this.origin],
      bindings.filter(({ value }) => !contains(job.body, value)),
    );
  }

  /** Whether `span`, which lies outside the job, hands the list to a call that may record. */
  isUsedIn(span: Span): boolean {
    return this.suspectsIn(span).some((call) => takes(call, this.outerNames));
  }

  /** Without the other elements of the list's array. */
  private textOf(span: Span): string {
    const [, array, index] = ELEMENT.exec(this.origin) ?? [];
    const text = this.markup.code.maskedAt(span);
    return text.replace(unicode(/((?:[\w.]|->|\[\w+\])+)\[(\d+)\]/g), (all, name: string, at: string) =>
      name.replaceAll('->', '.') === array && at !== index ? OTHER_ELEMENT : all,
    );
  }

  private records(call: Call): boolean {
    return effectOf(this.markup.code, call, this.names) === 'records';
  }

  private leadsToWork(call: Call): boolean {
    const inner = bodiesBehind(this.markup.code, call.name).flatMap(callsIn);
    return [call, ...inner].some((each) => this.records(each));
  }

  isWork(statement: Span): boolean {
    const isRecorded = (call: Call): boolean => this.records(call) || this.markup.callees.includes(call.name);
    return callsIn(this.textOf(statement)).some((call) => takes(call, this.names) && isRecorded(call));
  }

  /** Whether every path through `span` comes out with the list still recording. */
  staysOpen(span: Span): boolean {
    const { markup, job } = this;
    const [list, text] = [markup.listOf({ ...job.mark, span: job.list }), this.textOf(span)];
    const mayBeMoved = markup.code.language === 'rust' && list.isUncertainIn(text);
    return (
      !mayBeMoved &&
      !LEAVES.test(markup.code.maskedAt(between(job.body.start, span.end))) &&
      !list.isLostIn(text)
    );
  }

  /** Whether the job makes an object of the list, which may record more when it dies. */
  isLent(): boolean {
    const { code } = this.markup;
    return code
      .statementsIn(this.job.body.start)
      .filter((each) => declarationsIn(code, each).some(({ at }) => code.opener(at) === this.job.body.start))
      .some((each) => this.suspectsIn(each).some((call) => takes(call, this.names)));
  }

  /**
   * Whether `span`, which lies outside the job, may record into the list. Any call can reach a field or a global.
   * @param others Lists that are known to be other ones.
   */
  mayGetWorkIn(span: Span, others: string[]): boolean {
    const { code } = this.markup;
    const isWithinReach =
      !this.isOwn && !declarationOf(code, wordsIn(this.origin)[0] ?? '', this.job.list.start);
    const isElsewhere = (call: Call): boolean => takes(call, [OTHER_ELEMENT, ...others]);
    return (
      this.isUsedIn(span) ||
      (!this.isOwn &&
        this.suspectsIn(span).some((call) => !isElsewhere(call) && (isWithinReach || this.leadsToWork(call))))
    );
  }

  /** The calls in `span` that are not known to leave the list's work as it is. */
  suspectsIn(span: Span): Call[] {
    // A macro without arguments and an overloaded `<<` are calls too.
    const text = this.textOf(span)
      .replace(unicode(/(?<=^|[;{}])\s*(?!(?:return|break|continue)\b)\w+(?=\s*;)/g), '$&()')
      .replace(/(?<=^|[;{}])[^;{}]*<<(?!\s*\d+\s*[,)])[^;{}]*/g, 'operator($&)');
    return callsIn(text).filter((call) => {
      const name = snakeCase(call.name);
      const isOnList = mentions(call.receiver, this.names);
      const isIdle =
        ['none', 'logs'].includes(effectOf(this.markup.code, call, this.names)) ||
        (HARMLESS.test(name) && !takes(call, this.names)) ||
        (OPENS_OR_CLOSES.test(name) && isOnList) ||
        HANDLES_LIST.test(name) ||
        (/^(?:submit|execute)$/.test(name) && /^$|queue|device/i.test(call.receiver));
      return !isIdle || this.leadsToWork(call);
    });
  }
}
