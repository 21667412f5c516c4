import { CPP } from './cpp';
import { CSHARP } from './csharp';
import type { Dialect, Language } from './dialect';
import { JAVASCRIPT } from './javascript';
import { PYTHON } from './python';
import { RUST } from './rust';

export const DIALECTS: Record<Language, Dialect> = {
  cpp: CPP,
  rust: RUST,
  csharp: CSHARP,
  javascript: JAVASCRIPT,
  python: PYTHON,
};
