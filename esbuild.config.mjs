import { context } from 'esbuild';

const watch = process.argv.includes('--watch');
const common = { bundle: true, outdir: 'dist', sourcemap: true, logLevel: watch ? 'info' : 'warning' };

const node = {
  ...common,
  entryPoints: {
    extension: 'extension/main.ts',
    server: 'server/lsp/main.ts',
    capture: 'server/trace/main.ts',
    cli: 'server/cli/main.ts',
  },
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  // web-tree-sitter reads import.meta.url, which a CommonJS bundle lacks.
  define: { 'import.meta.url': 'bundleUrl' },
  banner: { js: "'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
};

const page = {
  ...common,
  entryPoints: { panel: 'webview/main.tsx' },
  target: 'chrome132',
  minify: !watch,
  loader: { '.ttf': 'file' },
};

const grammars = {
  ...common,
  entryPoints: [
    'node_modules/web-tree-sitter/web-tree-sitter.wasm',
    'node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-cpp.wasm',
  ],
  entryNames: '[name]',
  loader: { '.wasm': 'copy' },
};

await Promise.all(
  [node, page, grammars].map(async (options) => {
    const build = await context(options);
    if (watch) return build.watch();
    await build.rebuild().catch(() => (process.exitCode = 1));
    await build.dispose();
  }),
);
