import { getSystemErrorMap } from 'node:util';

/** An error in the system's own words, such as "no space left on device", without Node's code and path. */
export function reasonOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}
