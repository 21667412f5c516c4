import { resolve } from 'node:path';
import { runBundled } from '../run-bundled.mjs';

await runBundled(resolve(import.meta.dirname, 'main.ts'));
