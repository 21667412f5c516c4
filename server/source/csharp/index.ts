import type { FrontEnd } from '../front-end';

export const csharp: FrontEnd = {
  language: 'csharp',
  extensions: ['cs'],
  languageIds: ['csharp'],
  load: () => Promise.resolve(() => ({ routines: [], types: [], halting: [] })),
  definedNames: () => [],
};
