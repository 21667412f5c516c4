import type { RoutineFacts } from '../solve/routine-facts';
import type { Diagnostic } from '../../protocol/diagnostics';
import type { Proposal } from '../../protocol/unfollowed';
import type { Finding } from '../rules/rule';
import type { Routine } from '../index/zone-program';
import type { ParsedFile } from './parsed-file';

export type SkipReason =
  | 'excluded'
  | 'ignored by git'
  | 'hidden'
  | 'installed packages'
  | 'in no known language'
  | 'not a regular file'
  | 'too large'
  | 'binary'
  | 'unreadable';

/** A file or a folder that was not read. */
export interface Skipped {
  path: string;
  reason: SkipReason;
}

/** The result of one check. Its places hold until the next check begins. */
export interface Report {
  /** Source files read. */
  files: number;
  /** Calls recognised as markup. */
  sites: number;
  diagnostics: (Diagnostic & { finding?: Finding })[];
  /** Every routine that has to do with markup, in any language. */
  routines: RoutineFacts[];
  /** What looks like GPU markup and could not be followed, most used first. */
  unfollowed: Proposal[];
  skipped: Skipped[];
  /** Diagnostics that a comment silences. */
  suppressed: number;
  /** The configuration files that apply. */
  configurations: string[];
  /** Whether any root is a whole project. If none is, the rules that need the whole project do not run. */
  isWhole: boolean;
  fileOf(routine: Routine): ParsedFile;
}
