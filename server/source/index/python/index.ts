import { type FrontEnd, namesIn } from '../front-end';
import { loadGrammar, type Parse } from '../grammar';
import { LEXICON } from './lines';
import { PythonLowering } from './lower-statements';
import { outline, type ReadBody } from './outline';

const CLASS = /^[ \t]*class[ \t]+(\w+)/gm;

export const python: FrontEnd = {
  language: 'python',
  extensions: ['py'],
  languageIds: ['python'],
  lexicon: LEXICON,

  async load() {
    const read = bodyReader(await loadGrammar('python'));
    return (text, path) => outline(text, path, read);
  },

  definedNames: (text) => ({ types: namesIn(text, CLASS), callees: [] }),
};

function bodyReader(parse: Parse): ReadBody {
  return (source, indent, surroundings) => {
    const before = indent && `if 1:\n${indent}`;
    return parse(`${before}${source}\n`, (module) => {
      const lowering = new PythonLowering(source, -before.length, surroundings);
      const [definition] = surroundings.types ? module.descendantsOfType('function_definition') : [];
      const steps = definition ? lowering.body(definition) : lowering.lower(module);
      // The grammar's guess at broken code shows what markup is there, but not how control flows around it.
      return module.hasError ? [{ kind: 'unparsed', text: source, affectsFlow: true }, ...steps] : steps;
    });
  };
}
