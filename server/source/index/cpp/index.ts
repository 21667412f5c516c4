import { unicode } from '../../unicode';
import { splitAtCommas } from '../brackets';
import { type FrontEnd, type Reader, namesIn } from '../front-end';
import { loadGrammar, type Parse } from '../grammar';
import { withoutOuterBlocks } from '../lowering';
import type { Lambda, Step } from '../zone-program';
import { HeadReader, variable } from './declarations';
import { lowerConfigurations } from './directives';
import { codeOf, LEXICON } from './lexicon';
import { CppLowering } from './lower-statements';
import { blockAt } from './objective-c/rewrite';
import { type BodyAt, HALTING, outline } from './outline';
import { rewrite, rewriteMacroBody } from './rewrite';
import { lowerTable } from './tables';

/** Stands in for the real head, which `declarations.ts` has read. A constructor's initialisers may follow it. */
const HEAD = 'X::X()';
const MACRO = unicode(/#[ \t]*define[ \t]+(\w+)(?:\(|[ \t]+[A-Za-z_\\])/g);
const TYPE = unicode(
  /\b(?:class|struct)\s+(?:[A-Z_]+\s+)?(\w+)\s*(?:(?:final|sealed)\s*)?[:{]|@(?:interface|implementation|protocol)\s+(\w+)/g,
);
const ALIAS = unicode(/using\s+(\w+)\s*=\s*[\w:]+<|typedef\s+[\w:]+<[^;\n]{1,200}>\s*(\w+);/g);

/** C, C++, CUDA, Objective-C and Objective-C++. */
export const cpp: FrontEnd<BodyAt> = {
  language: 'cpp',
  extensions: [
    'c',
    'cc',
    'cpp',
    'cxx',
    'c++',
    'cppm',
    'ixx',
    'h',
    'hh',
    'hpp',
    'hxx',
    'inl',
    'ipp',
    'tpp',
    'tcc',
    'txx',
    'cu',
    'cuh',
    'hip',
    'm',
    'mm',
  ],
  languageIds: ['c', 'cpp', 'cuda-cpp', 'objective-c', 'objective-cpp'],
  lexicon: LEXICON,

  async load() {
    const lower = lowerer(await loadGrammar('cpp'));
    const heads = new HeadReader();
    return { outline: (text) => outline(text, heads), lower };
  },

  definedNames: (text) => ({
    types: [...namesIn(text, TYPE), ...namesIn(text, ALIAS)],
    callees: [...namesIn(text, MACRO), ...namesIn(text, HALTING)],
  }),

  importsOf: (text) =>
    namesIn(text, /#[ \t]*(?:include|import)[ \t]*(?:"([^"\r\n]{1,260})|(<[^>\r\n]{1,260}))/g),
  hasHeaders: true,
  isIncluded: (path) => !/\.(?:c|cc|cpp|cxx|c\+\+|cu|hip|mm?)$/i.test(path),
};

function lowerer(parse: Parse): Reader<BodyAt>['lower'] {
  /** @param bodyAt Where `body`, which may be a rewriting, starts in `source`. */
  function lowerBody(source: string, body: string, bodyAt: number): Step[] {
    return parse(HEAD + rewrite(body), (root): Step[] => {
      const definition = root.firstNamedChild;
      if (root.namedChildCount > 1 || definition?.type !== 'function_definition')
        return [{ kind: 'unparsed', text: body, affectsFlow: true }];
      const lowering = new CppLowering(source, bodyAt - HEAD.length, (start) =>
        lowerBlock(source, body, bodyAt, start),
      );
      return definition.namedChildren.slice(1).flatMap((part) => lowering.lower(part));
    });
  }

  /** Lowers the Objective-C block that starts at `start` in `source`, and lies within `body`. */
  function lowerBlock(source: string, body: string, bodyAt: number, start: number): Lambda | undefined {
    const block = blockAt(codeOf(body), start - bodyAt);
    return (
      block && {
        kind: 'lambda',
        parameters: splitAtCommas(block.parameters).map(variable),
        body: lowerBody(source, body.slice(block.bodyAt, block.end), bodyAt + block.bodyAt),
        span: { start, end: bodyAt + block.end },
      }
    );
  }

  return ({ kind, name, text, body: bodyAt }) => {
    const body = text.slice(bodyAt);
    if (kind === 'function' && text.slice(0, bodyAt).trimEnd().endsWith('=')) return lowerTable(name, body);
    if (kind !== 'macro') return lowerConfigurations(body, bodyAt, (each) => lowerBody(text, each, bodyAt));
    const masked = codeOf(body);
    // A macro may close the blocks that another has opened.
    const braces = '{'.repeat(1 + Math.max(masked.split('}').length - masked.split('{').length, 0));
    // The braces were added for parsing. What a macro declares lives on in the scope where it is used.
    return withoutOuterBlocks(
      lowerBody(text, `${braces}${rewriteMacroBody(body)}\n;}`, bodyAt - braces.length),
    );
  };
}
