import type { RoutineFacts } from '../flow/routine-facts';
import type { Diagnostic } from '../protocol/diagnostics';
import type { Finding } from '../rules/rule';
import type { Routine } from '../source/zone-program';
import type { ParsedFile } from './parsed-file';

/** The result of one check. Its places hold until the next check begins. */
export interface Report {
  /** Source files read. */
  files: number;
  /** Calls recognised as markup. */
  sites: number;
  diagnostics: (Diagnostic & { finding?: Finding })[];
  /** Every routine that has to do with markup, in any language. */
  routines: RoutineFacts[];
  fileOf(routine: Routine): ParsedFile;
}
