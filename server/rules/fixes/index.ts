import type { Mark } from '../../flow/marks';
import type { RoutineFacts } from '../../flow/routine-facts';
import type { Leak } from '../../flow/verdict';
import type { Language } from '../../markup/dialect';
import type { Routine } from '../../source/zone-program';
import type { Finding } from '../rule';
import { Code } from './code';
import { endBeforeExit } from './end-before-exit';
import type { Fix } from './fix';
import { matchCondition } from './match-condition';
import { moveBegin } from './move-begin';
import { disposeGuard, nameGuard } from './name-guard';
import { removeEnd, removeSecondEnd } from './remove-end';
import { styleOf } from './style';
import { wrapGuard } from './wrap-guard';

export interface SourceFile {
  path: string;
  text: string;
  language: Language;
}

/** A wrapper of such a name is there for its zone, whatever else it does to keep one. */
const NAMED_FOR_MARKUP = /mark|event|label|zone|group|scope|range|sampl|prof|region|annot/i;

/** The ways to mend a finding, best first, as edits of the file that it is in. */
export function fixesFor({ fault, at }: Finding, routines: RoutineFacts[], file: SourceFile): Fix[] {
  const { kind, origin, text } = at.routine;
  // What a macro does depends on where it is used.
  if (kind === 'macro') return [];
  const end = origin + text.length;
  const style = styleOf(file.text.slice(file.text.lastIndexOf('\n', origin) + 1, end), file.text);
  const code = new Code(file.text.slice(origin, end), file.language, style);
  const factsOf = (routine: Routine): RoutineFacts | undefined =>
    routines.find((each) => each.routine === routine);

  /** A call such as `endRenderPass` does more than end a zone, so no fix may take it off a path. */
  const isMereMarkup = ({ callee, through }: Mark): boolean =>
    NAMED_FOR_MARKUP.test(callee) ||
    through.every((inner) => factsOf(inner.routine)?.isBare && isMereMarkup(inner));

  function candidates(facts: RoutineFacts): (Fix | false | undefined)[] {
    switch (fault?.kind) {
      case undefined:
        return facts.halves.filter((half) => half === at).map((half) => disposeGuard(code, half));
      case 'skipped-end': {
        const [leak, ...others] = fault.leaks as [Leak, ...Leak[]];
        return [
          endBeforeExit(code, fault, facts, /\.[cm]$/.test(file.path)),
          others.length === 0 && isMereMarkup(leak.begin) && moveBegin(code, leak, facts),
        ];
      }
      case 'conditional-end': {
        const { begin, ends } = fault.leak;
        return [ends.every(isMereMarkup) && matchCondition(code, [begin], ends)];
      }
      case 'stray-end': {
        const { begins, end, closedBy } = fault.stray;
        if (!isMereMarkup(end)) return [];
        return [
          closedBy
            ? isMereMarkup(closedBy) && removeSecondEnd(code, fault.stray)
            : matchCondition(code, begins, [end]),
        ];
      }
      case 'never-begun':
        return [isMereMarkup(fault.end) && removeEnd(code, fault.end)];
      case 'discarded-guard':
        return [nameGuard(code, fault.guard)];
      case 'guard-outlives':
        return [fault.finish.routine === at.routine && wrapGuard(code, fault.guard, fault.finish.span)];
    }
  }

  return candidates(factsOf(at.routine)!)
    .filter((fix) => typeof fix === 'object')
    .map(({ title, edits }) => ({
      title,
      edits: edits.map((edit) => ({ start: origin + edit.start, end: origin + edit.end, text: edit.text })),
    }));
}
