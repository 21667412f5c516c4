// Bundles the benchmarks as the product is bundled, and runs those that the arguments name, or all.
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const root = resolve(import.meta.dirname, '../..');
const outfile = resolve(root, 'node_modules/.cache/gpu-zones/bench.mjs');
await build({
  entryPoints: [resolve(import.meta.dirname, 'main.ts')],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  // It finds its WebAssembly beside itself.
  external: ['web-tree-sitter'],
  define: { GRAMMAR_FOLDER: JSON.stringify(resolve(root, 'node_modules/@vscode/tree-sitter-wasm/wasm')) },
  banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
});
const { status } = spawnSync(process.execPath, [outfile, ...process.argv.slice(2)], { stdio: 'inherit' });
process.exitCode = status ?? 1;
