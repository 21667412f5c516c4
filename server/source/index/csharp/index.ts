import { unicode } from '../../unicode';
import { lowerConfigurations } from '../cpp/directives';
import { type FrontEnd, namesIn } from '../front-end';
import { loadGrammar, type Parse } from '../grammar';
import type { Routine, Step } from '../zone-program';
import { LEXICON } from './lexicon';
import { CSharpLowering } from './lower-statements';
import { type Body, HALTING, outline } from './outline';
import { rewrite, withPlainLiterals } from './rewrite';

/** Stands in for the real head, which `declarations.ts` has read. A constructor takes every form of body. */
const HEAD = 'class X{X()';
const TYPE = unicode(/\b(?:class|struct|interface|record)\s+(?!class\b|struct\b)(\w+)/g);

export const csharp: FrontEnd<Body> = {
  language: 'csharp',
  extensions: ['cs'],
  languageIds: ['csharp'],
  lexicon: LEXICON,

  async load() {
    const parse = await loadGrammar('c-sharp');
    return { outline, lower: (routine) => lowerBody(parse, routine) };
  },

  definedNames: (text) => ({ types: namesIn(text, TYPE), callees: namesIn(text, HALTING) }),
};

function lowerBody(parse: Parse, { text, body }: Routine<Body>): Step[] {
  const { bodyAt, method } = body;

  function lower(code: string): Step[] {
    // A field's value reads as an expression body.
    const head = /^=(?!>)/.test(code) ? 'class X{X x' : HEAD;
    return parse(`${head}${rewrite(code)}\n}`, (root): Step[] => {
      const members = root.firstNamedChild?.childForFieldName('body')?.namedChildren ?? [];
      if (root.namedChildCount > 1 || members.length !== 1 || members[0]!.isError)
        return [{ kind: 'unparsed', text: code, affectsFlow: true }];
      return new CSharpLowering(text, body, bodyAt - head.length).lower(members[0]);
    });
  }

  const { extended } = method;
  const steps = lowerConfigurations(withPlainLiterals(text.slice(bodyAt)), bodyAt, lower);
  return extended ? [{ kind: 'assign', variable: extended.name, declares: extended }, ...steps] : steps;
}
