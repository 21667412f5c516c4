import { unicode } from '../../unicode';
import type { Node } from '../syntax-node';

/** How a file names what other files define, and what it lets them see. */
export interface Linkage {
  /** The names that stand for whole modules: `debug` of `import * as debug`. */
  modules: Set<string>;
  /** The original of each name that is imported under another. */
  renamed: Map<string, string>;
  /** Absent in a script, all of whose names are global. */
  exported?: Set<string>;
}

export function linkageOf(program: Node): Linkage {
  const linkage: Linkage = { modules: new Set(), renamed: new Map() };
  for (const statement of program.namedChildren) {
    if (statement.type !== 'import_statement' && statement.type !== 'export_statement') continue;
    const exported = (linkage.exported ??= new Set());
    if (statement.type === 'import_statement') readImport(statement, linkage);
    else for (const name of exportedBy(statement)) exported.add(name);
  }
  return linkage;
}

function readImport({ text }: Node, { modules, renamed }: Linkage): void {
  for (const [, original, local] of text.matchAll(unicode(/(\*|[\w$]+)\s*\bas\s+([\w$]+)/g)))
    if (original === '*') modules.add(local!);
    else renamed.set(local!, original!);
}

function exportedBy(statement: Node): string[] {
  const declaration = statement.childForFieldName('declaration');
  if (!declaration)
    return statement
      .descendantsOfType(['identifier', 'shorthand_property_identifier'])
      .map(({ text }) => text);
  return [declaration, ...declaration.namedChildren].flatMap(
    (each) => each.childForFieldName('name')?.text ?? [],
  );
}
