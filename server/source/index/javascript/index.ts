import { unicode } from '../../unicode';
import { type FrontEnd, namesIn } from '../front-end';
import { loadGrammar, type Parse } from '../grammar';
import { enforce } from '../limits';
import { flaggedIfBroken } from '../lowering';
import type { Node } from '../syntax-node';
import type { Outline, Routine, Step } from '../zone-program';
import { LEXICON } from './lexicon';
import { JavaScriptLowering } from './lower-statements';
import { type Body, Outliner } from './outline';
import { withoutBodies } from './recover';
import { FUNCTIONS } from './syntax';

const TYPE_DEFINITION = unicode(/\b(?:class|interface)\s+(\w+)/g);
const NOT_WRITTEN_BY_HAND = /\.(?:min\.[cm]?js|d\.[cm]?ts)$/i;
/** Only here can `<T>` be a cast. Everywhere else it is JSX. */
const PLAIN_TYPESCRIPT = /\.[cm]?ts$/i;
/** Far more than anyone puts on a line, and far fewer than a minifier does. */
const MAX_BLOCKS_PER_LINE = 50;
const LONG_LINE = 500;

/** JavaScript and TypeScript, with JSX. The grammar of TSX reads JavaScript too, so one set of node types serves. */
export const javascript: FrontEnd<Body> = {
  language: 'javascript',
  extensions: ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'cts', 'tsx'],
  languageIds: ['javascript', 'javascriptreact', 'typescript', 'typescriptreact'],
  lexicon: LEXICON,

  async load() {
    const [typescript, tsx] = [await loadGrammar('typescript'), await loadGrammar('tsx')];
    return {
      outline(text, path) {
        if (NOT_WRITTEN_BY_HAND.test(path) || isMinified(text))
          return { routines: [], types: [], halting: [] };
        const isPlainTypeScript = PLAIN_TYPESCRIPT.test(path);
        return outline(text, isPlainTypeScript ? typescript : tsx, isPlainTypeScript);
      },
      lower: (routine) => lower(routine, routine.body.isPlainTypeScript ? typescript : tsx),
    };
  },

  definedNames: (text) => ({ types: namesIn(text, TYPE_DEFINITION), callees: [] }),

  // An import may leave out the extension, or give that of the compiled file.
  importsOf: (text) =>
    namesIn(text, /(?:from|import|require)[\s(]{0,9}['"](\.[^'"\r\n]*)['"]/g).map((path) =>
      path.replace(/\.[cm]?[jt]sx?$/, ''),
    ),
  importedAs: (path) => path.replace(/(?:[\\/]index)?\.[^.]+$/, ''),
};

/** Long lines of code, as opposed to embedded data, make up most of it. */
function isMinified(text: string): boolean {
  const dense = text
    .split('\n')
    .filter((line) => line.length >= LONG_LINE && line.split('){').length > MAX_BLOCKS_PER_LINE);
  return dense.reduce((sum, { length }) => sum + length, 0) > text.length / 2;
}

function outline(text: string, parse: Parse, isPlainTypeScript: boolean): Outline<Body> {
  const read = (program: Node): Outline<Body> => new Outliner(text, program, isPlainTypeScript).outline();
  enforce.scriptLength(text.length);
  return (
    parse(text, (program) => (program.hasError ? undefined : read(program))) ??
    parse(withoutBodies(text), read)
  );
}

/** `this.#pass` as `this. pass`, so that a private member is spelt like any other. */
const rewrite = (text: string): string => text.replaceAll('.#', '. ');

function lower({ text, body: { surroundings, at, isMethod } }: Routine<Body>, parse: Parse): Step[] {
  const [before, after] = at === undefined ? ['', ''] : isMethod ? ['class X{', '\n}'] : ['(', '\n)'];
  return parse(before + rewrite(text.slice(at)) + after, (program) => {
    const lowering = new JavaScriptLowering(rewrite(text), (at ?? 0) - before.length, surroundings);
    const [definition] = at === undefined ? [] : program.descendantsOfType([...FUNCTIONS]);
    return flaggedIfBroken(program, definition ? lowering.body(definition) : lowering.lower(program));
  });
}
