import { defineConfig } from 'vitest/config';

// The processes that tests start would otherwise push the user's own caches out.
process.env.GPU_ZONES_CACHE = `${import.meta.dirname}/node_modules/.cache/gpu-zones`;

export default defineConfig({
  test: {
    projects: [
      {
        define: {
          GRAMMAR_FOLDER: JSON.stringify(`${import.meta.dirname}/node_modules/@vscode/tree-sitter-wasm/wasm`),
        },
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/{e2e,windows}/**'],
          testTimeout: 30_000,
        },
      },
      {
        test: {
          name: 'windows',
          include: ['test/windows/*.test.ts'],
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
      {
        test: {
          name: 'e2e',
          include: ['test/e2e/**/*.test.ts'],
          globalSetup: 'test/e2e/global-setup.ts',
          fileParallelism: false,
          testTimeout: 180_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 90_000, interval: 200 } },
        },
      },
    ],
  },
});
