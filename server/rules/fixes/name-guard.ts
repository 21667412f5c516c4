import type { Mark } from '../../flow/marks';
import type { Code } from './code';
import { type Edit, type Fix, insert } from './fix';
import { mentions, unusedName } from './reading';

export function nameGuard(code: Code, guard: Mark): Fix | undefined {
  const statement = code.statementStoring(guard.span);
  // As the whole body of an `if`, it would die at once under any name.
  if (!statement || statement.head) return undefined;
  const prefix = { start: statement.start, end: guard.span.start };
  if (!/^(?:(?:let\s+|var\s+)?_\s*=\s*)?$/.test(code.bare(prefix))) return undefined;
  const name = unusedName(code.language === 'rust' ? '_zone' : 'zone', code.masked);
  const declaredBy = (keyword: string): Edit => ({ ...prefix, text: `${keyword} ${name} = ` });
  const fix = (edit: Edit): Fix => ({
    title: 'Name the guard, so that it lasts to the end of the block',
    edits: [edit],
  });

  switch (code.language) {
    case 'cpp':
      return fix(asDeclaration(code, guard, name) ?? declaredBy('auto'));
    case 'csharp':
      return fix(declaredBy('using var'));
    case 'javascript':
      return fix(declaredBy('using'));
    case 'rust': {
      // While the guard lives, nothing else may use what it borrows.
      const lent = [...code.bare(guard.span).matchAll(/&mut\s+(\w+)/g)].map((match) => match[1]!);
      if (guard.target) lent.push(guard.target.text);
      const isUsedLater = code.after(statement).some((later) => mentions(code.bare(later), lent));
      return isUsedLater && /scope/.test(guard.callee) ? undefined : fix(declaredBy('let'));
    }
  }
}

/** In C# a guard that nobody disposes of never ends its zone. */
export function disposeGuard(code: Code, guard: Mark): Fix | undefined {
  if (code.language !== 'csharp' || guard.role !== 'begin' || guard.handle === undefined) return undefined;
  const statement = code.statementStoring(guard.span);
  const isDeclared = statement && !statement.head && /^\S+\s+\w+\s*=/.test(code.bare(statement));
  if (!isDeclared) return nameGuard(code, guard);
  return { title: "Declare the guard with 'using'", edits: [insert(statement.start, 'using ')] };
}

/** `Guard(…)` becomes `Guard name(…)`, which needs neither a copy nor a move. */
function asDeclaration(code: Code, { span, through, callee }: Mark, name: string): Edit | undefined {
  const isType = through.every(({ routine }) => routine.kind === 'constructor' && routine.name === callee);
  const [, type, nothing] = /^([\w:]+(?:<.*>)?)\s*(?:(\(\s*\))$|[({])/.exec(code.bare(span)) ?? [];
  if (!isType || type === undefined) return undefined;
  const at = span.start + type.length;
  // With empty parentheses it would declare a function.
  return nothing ? { start: at, end: span.end, text: ` ${name}` } : insert(at, ` ${name}`);
}
