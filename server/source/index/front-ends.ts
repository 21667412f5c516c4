import { extname } from 'node:path';
import { cpp } from './cpp';
import { csharp } from './csharp';
import type { FrontEnd } from './front-end';
import { javascript } from './javascript';
import { python } from './python';
import { rust } from './rust';

export const FRONT_ENDS: FrontEnd[] = [cpp, rust, csharp, javascript, python];

export function frontEndFor(path: string, languageId = ''): FrontEnd | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return (
    FRONT_ENDS.find(({ extensions }) => extensions.includes(extension)) ??
    FRONT_ENDS.find(({ languageIds }) => languageIds.includes(languageId))
  );
}
