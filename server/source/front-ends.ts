import { extname } from 'node:path';
import { cpp } from './cpp';
import type { FrontEnd } from './front-end';

export const FRONT_ENDS: FrontEnd[] = [cpp];

export function frontEndFor(path: string, languageId = ''): FrontEnd | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return (
    FRONT_ENDS.find(({ extensions }) => extensions.includes(extension)) ??
    FRONT_ENDS.find(({ languageIds }) => languageIds.includes(languageId))
  );
}
