/** Edits the statement that a call of markup stands as, in the way that a programmer would. */

import type { Language } from '../../server/source/markup/dialect';

export interface Edit {
  start: number;
  end: number;
  text: string;
}

export interface Statement {
  /** The call and its semicolon. */
  text: string;
  /** Whether the call's result is dropped, so that the call can be taken away or repeated. */
  isWhole: boolean;
  earlyExit: string;
  removed: Edit;
  /** Puts another statement beside this one, on the same paths. */
  with(other: string, side: 'before' | 'after'): Edit | undefined;
}

const EARLY_EXITS: Partial<Record<Language, string>> = {
  rust: 'if mutant { return; }',
  python: 'if mutant: return',
};

/** The rest of a statement after its call: Rust's ways of handling an error, and whatever ends it. */
const TAIL = /^(?:\?|\.(?:unwrap|ok)\(\))?(?:[ \t]*;|(?=[ \t]*(?:\\?\r?\n|\/[/*]|#|[},]|$)))/;
/** What a statement can follow on its line. */
const OPENING = /(?:^|[;{}):]|=>|\b(?:else|do))\s*$|^\s*#\s*define\s+\w+\s+$/;
const STORING = /^\s*[\w\s.:<>*&,[\]-]+=\s*$/;
/** A comment or a directive at the end of the text. */
const TRIVIA = /(?:\/\/.*|\/\*(?:(?!\*\/)[^])*\*\/|(?<=^|\n)[ \t]*#.*)$/;

function endsStatement(text: string): boolean {
  const code = text.replace(/[\s\\]+$/, '');
  return TRIVIA.test(code) ? endsStatement(code.replace(TRIVIA, '')) : !/(?:\)|=>|\belse)$/.test(code);
}

/** Nothing where the call is part of a larger expression. */
export function statementAt(
  source: string,
  call: { start: number; end: number },
  language: Language,
): Statement | undefined {
  const lineStart = source.lastIndexOf('\n', call.start - 1) + 1;
  const head = source.slice(lineStart, call.start);
  const tail = TAIL.exec(source.slice(call.end, call.end + 200))?.[0];
  const isWhole = OPENING.test(head);
  if (tail === undefined || !(isWhole || STORING.test(head))) return undefined;

  // A macro that only renames a function holds no call.
  if (/^\s*#\s*define\s+\w+\s+$/.test(head) && !source.slice(call.start, call.end).includes('('))
    return undefined;

  const indent = /^\s*/.exec(head)![0];
  const [start, end] = [isWhole ? call.start : lineStart + indent.length, call.end + tail.length];
  const text = source.slice(start, end);
  const isPython = language === 'python';
  const isInMacro = !isPython && /\\\r?\n$/.test(source.slice(Math.max(lineStart - 3, 0), lineStart));
  const hasOwnLine =
    start === lineStart + indent.length &&
    (isPython || endsStatement(source.slice(Math.max(start - 600, 0), start)));
  const terminated = (each: string) => (isPython || /[;}]$/.test(each) ? each : `${each};`);
  return {
    text,
    isWhole,
    earlyExit: EARLY_EXITS[language] ?? 'if (mutant) return;',
    removed: { start, end, text: isPython ? 'pass' : hasOwnLine ? '' : '{}' },
    with(other, side) {
      const both = (side === 'before' ? [other, text] : [text, other]).map(terminated);
      if (hasOwnLine) return { start, end, text: both.join(`${isInMacro ? ' \\' : ''}\n${indent}`) };
      return isPython ? undefined : { start, end, text: `{ ${both.join(' ')} }` };
    },
  };
}
