import type { RoutineFacts } from '../../solve/routine-facts';
import type { Leak } from '../../solve/verdict';
import type { Language } from '../../markup/dialect';
import type { Finding } from '../rule';
import { Code, type SourceFile } from './code';
import { endBeforeExit } from './end-before-exit';
import type { Fix } from './fix';
import { Markup } from './markup';
import { matchCondition } from './match-condition';
import { moveBegin } from './move-begin';
import { disposeGuard, nameGuard } from './name-guard';
import { removeEnd, removeSecondEnd } from './remove-end';
import { splitZone } from './split-zone';
import { wrapGuard } from './wrap-guard';

/**
 * The fixes for a finding that keep the program's behaviour, best first. Another check of the workspace shows whether
 * they also remove the fault.
 */
export function fixesFor(
  finding: Finding,
  routines: RoutineFacts[],
  { language, ...file }: SourceFile<Language>,
): Fix[] {
  if (language === 'python') return [];
  const { routine } = finding.at;
  const facts = routines.find((each) => each.routine === routine);
  // What a macro does depends on where it is used.
  if (!facts || facts.unchecked || routine.kind === 'macro') return [];
  const { origin } = routine;
  return candidates(new Markup(new Code(routine, { ...file, language }), facts, routines), finding)
    .filter((fix) => fix !== undefined)
    .map(({ edits, ...fix }) => ({
      ...fix,
      edits: edits.map((edit) => ({ start: origin + edit.start, end: origin + edit.end, text: edit.text })),
    }));
}

function candidates(markup: Markup, { fault, at }: Finding): (Fix | undefined)[] {
  switch (fault?.kind) {
    case undefined:
      return markup.facts.unpaired.filter((mark) => mark === at).map((mark) => disposeGuard(markup, mark));
    case 'skipped-end': {
      const [leak, ...others] = fault.leaks as [Leak, ...Leak[]];
      return [endBeforeExit(markup, fault), others.length === 0 ? moveBegin(markup, leak) : undefined];
    }
    case 'conditional-end':
      return [matchCondition(markup, [fault.leak.begin], fault.leak.ends)];
    case 'stray-end': {
      const { begins, end, closedBy } = fault.stray;
      return [closedBy ? removeSecondEnd(markup, fault.stray) : matchCondition(markup, begins, [end])];
    }
    case 'never-begun':
      return [removeEnd(markup, fault.end)];
    case 'many-calls':
      return [];
    case 'handed-over':
      return [splitZone(markup, fault)];
    case 'discarded-guard':
      return [nameGuard(markup, fault.guard)];
    case 'guard-outlives':
      return fault.finish.routine === at.routine ? [wrapGuard(markup, fault.guard, fault.finish.span)] : [];
  }
}
