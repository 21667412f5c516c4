import { relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';

/** As git does by default on each system. */
const IGNORES_CASE = process.platform === 'win32' || process.platform === 'darwin';

/** Patterns in the syntax of `.gitignore`, from any folders below `top`. The last that matches holds. */
export class PathPatterns {
  constructor(
    private readonly top: string,
    private readonly matcher?: Ignore,
  ) {}

  /** These patterns, and after them `lines`, which count from `folder`. */
  with(folder: string, lines: string[]): PathPatterns {
    const base = this.relative(folder).replace(/[[\]*?]/g, '\\$&');
    const matcher = ignore({ ignorecase: IGNORES_CASE, allowRelativePaths: true }).add(this.matcher ?? []);
    for (const line of lines)
      try {
        matcher.add(base === '' ? line : rebased(line, base));
      } catch {
        // To git, a malformed pattern matches nothing.
      }
    return new PathPatterns(this.top, matcher);
  }

  matches(path: string, isFolder: boolean): boolean {
    if (!this.matcher || path === this.top) return false;
    return this.matcher.ignores(this.relative(path) + (isFolder ? '/' : ''));
  }

  private relative(path: string): string {
    return relative(this.top, path).replaceAll(sep, '/');
  }
}

function rebased(line: string, base: string): string {
  if (/^#|^!?\s*$/.test(line)) return '';
  const negation = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(negation.length);
  const isAnchored = pattern.trimEnd().slice(0, -1).includes('/');
  return `${negation}/${base}/${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}
