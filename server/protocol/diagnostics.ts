/** Tells our diagnostics from those of other extensions. */
export const DIAGNOSTIC_SOURCE = 'GPU Zones';

/** Both count from 1, and columns count UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

export interface Location {
  /** An absolute path, or the URI of a document that has none. */
  file: string;
  start: Position;
  end: Position;
}

export interface Diagnostic extends Location {
  rule: string;
  severity: Severity;
  message: string;
  related: (Location & { message: string })[];
}

/** Most severe first. */
export const SEVERITIES = ['error', 'warning', 'info', 'hint'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const CONFIGURATION_FILE = '.gpu-zones.json';
