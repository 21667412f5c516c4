import { unicode } from '../../unicode';
import { pairBrackets } from '../brackets';
import { type FrontEnd, namesIn } from '../front-end';
import { loadGrammar, type Parse } from '../grammar';
import { DISCARDED } from '../lowering';
import { blank, overwrite } from '../patches';
import type { Routine, Step } from '../zone-program';
import { LEXICON } from './lexicon';
import { RETURNED } from './lower-expressions';
import { HEAD } from './lower-macros';
import { RESULT, RustLowering } from './lower-statements';
import { type Body, Outliner } from './outline';

const TYPE = unicode(/\b(?:struct|trait)\s+(\w+)|\bimpl\b[^{;]{1,200}?\bfor\s+(\w+)/g);
const MACRO_OR_HALTING = unicode(/\bmacro_rules!\s+(\w+)|\bfn\s+(\w+)\s*\([^()]*\)\s*->\s*!/g);

export const rust: FrontEnd<Body> = {
  language: 'rust',
  extensions: ['rs'],
  languageIds: ['rust'],
  lexicon: LEXICON,

  async load() {
    const parse = await loadGrammar('rust');
    return {
      outline: (text, path) => new Outliner(text, modulesOf(path)).outline(),
      lower: (routine) => lowerBody(routine, parse),
    };
  },

  definedNames: (text) => ({ types: namesIn(text, TYPE), callees: namesIn(text, MACRO_OR_HALTING) }),

  // A module's private functions are open to the modules inside it.
  isIncluded: () => true,
};

/** Re-exports can make a file's functions members of any module or crate above it. */
const modulesOf = (path: string): string[] => path.replace(/\.rs$/i, '').replaceAll('-', '_').split(/[\\/]/);

function lowerBody(routine: Routine<Body>, parse: Parse): Step[] {
  const { kind, owner, text } = routine;
  const { at, hasResult } = routine.body;
  const body = kind === 'macro' ? `{${text.slice(at + 1, -1)}}` : text.slice(at);
  return parse(HEAD + withoutMetavariables(body), (root): Step[] => {
    const block = root.firstNamedChild?.childForFieldName('body') ?? root;
    const lowering = new RustLowering(
      { routine, parse, tested: new Set(), errorExit: 'throw' },
      at - HEAD.length,
    );
    const steps = lowering.statements(block, kind === 'macro' ? RETURNED : hasResult ? RESULT : DISCARDED);
    // A macro's body need not be statements. Any other that does not parse is being typed.
    if (root.hasError) steps.unshift({ kind: 'unparsed', text: body, affectsFlow: kind !== 'macro' });
    return owner ? [{ kind: 'assign', variable: 'self', declares: { type: owner } }, ...steps] : steps;
  });
}

/** Rewrites a macro's text, at equal length, into plain code: `$x` is `_x`, and `$(…),*` happens once. */
function withoutMetavariables(body: string): string {
  if (!body.includes('$')) return body;
  const masked = LEXICON.mask(body);
  const { closing } = pairBrackets(masked);
  const patches = [...masked.matchAll(/\$/g)].flatMap(({ index }) => {
    const close = closing.get(index + 1);
    if (close === undefined) return { at: index, text: '_' };
    const repeat = /^.\s*[,;]?\s*[*+?]/.exec(masked.slice(close))?.[0] ?? ')';
    return [
      { at: index, text: blank('$(') },
      { at: close, text: blank(repeat) },
    ];
  });
  return overwrite(body, patches);
}
