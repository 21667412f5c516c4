import { truthOf } from '../expressions';
import type { FrontEnd } from '../front-end';
import { loadGrammar, type Parse } from '../grammar';
import type { Step } from '../zone-program';
import { bend, bendMacroBody } from './bend';
import { type Configured, configurations } from './directives';
import { CppLowering } from './lower-statements';
import { type BodyReader, HALTING, outline } from './outline';

/** Stands in for the real head, which `declarations.ts` has read. A constructor's initialisers may follow it. */
const HEAD = 'X::X()';
const DEFINITION =
  /#[ \t]*define[ \t]+(\w+)(?:\(|[ \t]+[A-Za-z_\\])|\b(?:class|struct)\s+(?:[A-Z_]+\s+)?(\w+)\s*(?:final\s*)?[:{]/g;

/** C, C++ and CUDA. */
export const cpp: FrontEnd = {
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
  ],
  languageIds: ['c', 'cpp', 'cuda-cpp'],

  async load() {
    const reader = bodyReader(await loadGrammar('cpp'));
    return (text) => outline(text, reader);
  },

  definedNames: (text) =>
    [...text.matchAll(DEFINITION), ...text.matchAll(HALTING)].map((match) => match[1] ?? match[2]!),

  isIncluded: (path) => !/\.(?:c|cc|cpp|cxx|c\+\+|cu|hip)$/i.test(path),
};

function bodyReader(parse: Parse): BodyReader {
  /** @param bodyAt Where `body`, which may be a rewriting, starts in `source`. */
  function lowerBody(source: string, body: Configured, bodyAt: number): Step[] {
    if (typeof body !== 'string') {
      const span = { start: bodyAt + body.span.start, end: bodyAt + body.span.end };
      const test = { condition: truthOf(body.condition), span, directive: true };
      const [then, otherwise] = [lowerBody(source, body.on, bodyAt), lowerBody(source, body.off, bodyAt)];
      return [{ kind: 'branch', test, then, else: otherwise }];
    }
    return parse(HEAD + bend(body), (root): Step[] => {
      const definition = root.firstNamedChild;
      if (root.namedChildCount > 1 || definition?.type !== 'function_definition')
        return [{ kind: 'unparsed', text: body, affectsFlow: true }];
      const lowering = new CppLowering(source, bodyAt - HEAD.length);
      return definition.namedChildren.slice(1).flatMap((part) => lowering.lower(part));
    });
  }

  return {
    function: (text, bodyAt) => lowerBody(text, configurations(text.slice(bodyAt)), bodyAt),
    macro(text, bodyAt) {
      const steps = lowerBody(text, `{${bendMacroBody(text.slice(bodyAt))}\n;}`, bodyAt - 1);
      // The braces are ours. What a macro declares lives on in the scope where it is used.
      return steps.flatMap((step) => (step.kind === 'block' ? step.body : [step]));
    },
  };
}
