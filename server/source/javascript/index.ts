import type { FrontEnd } from '../front-end';

export const javascript: FrontEnd = {
  language: 'javascript',
  extensions: ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'cts', 'tsx'],
  languageIds: ['javascript', 'javascriptreact', 'typescript', 'typescriptreact'],
  load: () => Promise.resolve(() => ({ routines: [], types: [], halting: [] })),
  definedNames: () => [],
};
