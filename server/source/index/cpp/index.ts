import { unicode } from '../../unicode';
import { splitAtCommas } from '../brackets';
import { truthOf } from '../expressions';
import { type FrontEnd, type Reader, namesIn } from '../front-end';
import { loadGrammar, type Parse } from '../grammar';
import type { Lambda, Step } from '../zone-program';
import { rewrite, rewriteMacroBody } from './rewrite';
import { variable } from './declarations';
import { type Configured, configurations } from './directives';
import { HeadReader } from './head-reader';
import { codeOf, LEXICON } from './lexicon';
import { CppLowering } from './lower-statements';
import { blockAt } from './objective-c/rewrite';
import { type BodyAt, HALTING, outline } from './outline';

/** Stands in for the real head, which `declarations.ts` has read. A constructor's initialisers may follow it. */
const HEAD = 'X::X()';
const MACRO = unicode(/#[ \t]*define[ \t]+(\w+)(?:\(|[ \t]+[A-Za-z_\\])/g);
const TYPE = unicode(
  /\b(?:class|struct)\s+(?:[A-Z_]+\s+)?(\w+)\s*(?:(?:final|sealed)\s*)?[:{]|@(?:interface|implementation|protocol)\s+(\w+)/g,
);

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
    types: namesIn(text, TYPE),
    callees: [...namesIn(text, MACRO), ...namesIn(text, HALTING)],
  }),

  isIncluded: (path) => !/\.(?:c|cc|cpp|cxx|c\+\+|cu|hip|mm?)$/i.test(path),
};

function lowerer(parse: Parse): Reader<BodyAt>['lower'] {
  /** @param bodyAt Where `body`, which may be a rewriting, starts in `source`. */
  function lowerBody(source: string, body: Configured, bodyAt: number): Step[] {
    if (typeof body !== 'string') {
      const span = { start: bodyAt + body.span.start, end: bodyAt + body.span.end };
      const test = { condition: truthOf(body.condition), span, directive: true };
      const [then, otherwise] = [lowerBody(source, body.on, bodyAt), lowerBody(source, body.off, bodyAt)];
      return [{ kind: 'branch', test, then, else: otherwise }];
    }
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

  return ({ kind, text, body: bodyAt }) => {
    if (kind !== 'macro') return lowerBody(text, configurations(text.slice(bodyAt)), bodyAt);
    const steps = lowerBody(text, `{${rewriteMacroBody(text.slice(bodyAt))}\n;}`, bodyAt - 1);
    // The braces are ours. What a macro declares lives on in the scope where it is used.
    return steps.flatMap((step) => (step.kind === 'block' ? step.body : [step]));
  };
}
