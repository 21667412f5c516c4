/** An ESLint rule against import cycles. Unlike eslint-plugin-import's `no-cycle`, it also counts imports of types. */

import { basename } from 'node:path';

const importsByProgram = new WeakMap();

/** The project's files that `file` imports or exports from, each with the specifier that names it. */
function importsOf(program, file) {
  if (!importsByProgram.has(program)) importsByProgram.set(program, new Map());
  const known = importsByProgram.get(program);
  if (!known.has(file)) {
    const imports = file.statements.flatMap(({ moduleSpecifier: specifier }) => {
      if (!specifier?.text.startsWith('.')) return [];
      const target = program.getTypeChecker().getSymbolAtLocation(specifier)?.valueDeclaration;
      return target?.statements ? [{ specifier, target }] : [];
    });
    known.set(file, imports);
  }
  return known.get(file);
}

/** The shortest chain of imports from one file to another, if there is any. */
function chainBetween(program, from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, chain] of chains) {
    if (file === to) return chain;
    for (const { target } of importsOf(program, file))
      if (!chains.has(target)) chains.set(target, [...chain, target]);
  }
}

export const noImportCycles = {
  meta: { type: 'problem', messages: { cycle: 'This import closes a cycle: {{files}}.' } },
  create: (context) => ({
    Program(node) {
      const { program, esTreeNodeToTSNodeMap, tsNodeToESTreeNodeMap } = context.sourceCode.parserServices;
      const file = esTreeNodeToTSNodeMap.get(node);
      for (const { specifier, target } of importsOf(program, file)) {
        const chain = chainBetween(program, target, file);
        if (!chain) continue;
        const files = [file, ...chain].map(({ fileName }) => basename(fileName)).join(' → ');
        context.report({ node: tsNodeToESTreeNodeMap.get(specifier), messageId: 'cycle', data: { files } });
      }
    },
  }),
};
