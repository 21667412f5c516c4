import type { FrontEnd } from '../front-end';

export const rust: FrontEnd = {
  language: 'rust',
  extensions: ['rs'],
  languageIds: ['rust'],
  load: () => Promise.resolve(() => ({ routines: [], types: [], halting: [] })),
  definedNames: () => [],
};
