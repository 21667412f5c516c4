import { extname } from 'node:path';
import type { Language } from '../markup/dialect';
import { cpp } from './cpp';
import { csharp } from './csharp';
import type { FrontEnd } from './front-end';
import { javascript } from './javascript';
import type { Lexicon } from './lexicon';
import { python } from './python';
import { rust } from './rust';

export const FRONT_ENDS: FrontEnd[] = [cpp, rust, csharp, javascript, python];

export const lexiconOf = (language: Language): Lexicon => frontEndOf(language).lexicon;

export function frontEndFor(path: string, languageId = ''): FrontEnd | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return (
    FRONT_ENDS.find(({ extensions }) => extensions.includes(extension)) ??
    FRONT_ENDS.find(({ languageIds }) => languageIds.includes(languageId))
  );
}

export const frontEndOf = (language: Language): FrontEnd =>
  FRONT_ENDS.find((each) => each.language === language)!;
