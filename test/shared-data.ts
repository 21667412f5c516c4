import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Large and third-party captures live outside the repository. Tests that need them skip without it. */
const folder = resolve(import.meta.dirname, '..', process.env.GPU_ZONES_DATA ?? '../shared');

export const hasSharedData = existsSync(resolve(folder, 'traces'));
export const sharedData = (path: string) => resolve(folder, path);
