import { unicode } from '../../unicode';

/** How a file is laid out. */
export interface Style {
  lineBreak: string;
  /** One level of indentation. */
  indent: string;
  braceOnOwnLine: boolean;
}

const DEFAULT_INDENT = '    ';

function commonest(values: string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** The routine's own style counts first, since old files mix several. */
export function styleOf(routine: string, file: string): Style {
  const usual = (...patterns: RegExp[]): string | undefined => {
    for (const pattern of patterns)
      for (const text of [routine, file]) {
        const habit = commonest([...text.matchAll(pattern)].map((match) => match.groups!.habit!));
        if (habit !== undefined) return habit;
      }
    return undefined;
  };
  const beforeBrace = usual(
    unicode(/^[ \t]*(?:if|for|while|switch)\b.*\)(?<habit>[ \t]*\r?\n|[ \t]*)[ \t]*\{[ \t]*$/gm),
    /\)(?<habit>[ \t]*\r?\n|[ \t]*)[ \t]*\{[ \t]*$/gm,
  );
  return {
    lineBreak: lineBreakOf(file),
    indent: usual(/^(?=([ \t]*))\1.*\{[ \t]*\r?\n(?=\1(?<habit>\t| +)\S)/gm) ?? DEFAULT_INDENT,
    braceOnOwnLine: beforeBrace?.includes('\n') ?? false,
  };
}

export const lineBreakOf = (file: string): string => /\r?\n/.exec(file)?.[0] ?? '\n';
