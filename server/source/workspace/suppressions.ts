import { memoised, MultiMap } from '../../collections';
import type { Language } from '../markup/dialect';
import type { Diagnostic } from '../../protocol/diagnostics';
import type { Finding, Place } from '../rules/rule';
import { RULES } from '../rules/rules';
import { commentsIn } from '../index/comments';
import { lexiconOf } from '../index/front-ends';
import type { ParsedFile } from './parsed-file';
import type { Report } from './report';

const PREFIX = 'gpu-zones-disable-';
const DIRECTIVE = new RegExp(String.raw`${PREFIX}(?<next>next-)?line(?![\w-])(?<rest>.*)`, 'g');
/** Whatever follows the list is the reason. A first word always counts, so that a misspelt rule silences none. */
const RULE_LIST = /^\s*(\w[\w-]*(?:[\s,]+\w+-[\w-]+)*)/;
const EVERY_RULE = '*';

/** The rules that are silenced on each line. */
const silenced = new WeakMap<ParsedFile, MultiMap<number, string>>();

/** Where comments can silence a finding instead: at the begins of a leak, or at the calls that it stands for. */
function otherPlacesOf({ fault }: Finding): Place[] {
  if (fault?.kind === 'many-calls') return fault.calls;
  return fault?.kind === 'skipped-end' ? fault.leaks.map(({ begin }) => begin) : [];
}

export class Suppressions {
  constructor(
    private readonly language: Language,
    private readonly fileOf: Report['fileOf'],
  ) {}

  covers(finding: Finding, rule: string): boolean {
    const isSilenced = (place: Place): boolean =>
      this.rulesAt(place).some((named) => named === rule || named === EVERY_RULE);
    const others = otherPlacesOf(finding);
    return isSilenced(finding.at) || (others.length > 0 && others.every(isSilenced));
  }

  /** Adds to a diagnostic why the comment that was meant for it has not silenced it. */
  withMisspelling<Each extends Diagnostic & { finding: Finding }>(diagnostic: Each): Each {
    const unknown = [diagnostic.finding.at, ...otherPlacesOf(diagnostic.finding)]
      .flatMap((place) => this.rulesAt(place))
      .find((named) => named !== EVERY_RULE && !RULES.some(({ id }) => id === named));
    if (unknown === undefined) return diagnostic;
    const remark = `The comment that should silence this names "${unknown}", which is not a rule: write ${diagnostic.rule}.`;
    return { ...diagnostic, message: `${diagnostic.message} ${remark}` };
  }

  private rulesAt({ routine, span }: Place): readonly string[] {
    const file = this.fileOf(routine);
    const byLine = memoised(silenced, file, () => silencedLines(file, this.language));
    return byLine.get(file.locate(routine, span).start.line);
  }
}

function silencedLines({ text, lines }: ParsedFile, language: Language): MultiMap<number, string> {
  const byLine = new MultiMap<number, string>();
  if (!text.includes(PREFIX)) return byLine;
  const isComment = (line: string): boolean =>
    line.startsWith(lexiconOf(language).lineComment) || /^\/\*(?:(?!\*\/).)*\*\/$/.test(line);
  for (const { start, end } of commentsIn(text, language))
    for (const { groups, index } of text.slice(start, end).matchAll(DIRECTIVE)) {
      let { line } = lines.positionAt(groups!.next ? end : start + index);
      // The reason may go on for some lines, and another directive may stand between.
      if (groups!.next)
        do line++;
        while (isComment(lines.line(line).trim()));
      const rest = groups!.rest!.toLowerCase();
      for (const rule of RULE_LIST.exec(rest)?.[1]!.split(/[\s,]+/) ?? [EVERY_RULE]) byLine.add(line, rule);
    }
  return byLine;
}
