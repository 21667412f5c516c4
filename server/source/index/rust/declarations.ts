/** Reads Rust's types and variables from masked text. */

import { unicode } from '../../unicode';
import { splitAtCommas, topLevel } from '../brackets';

const HOLDER =
  /^(?:Box|Option|Result|Rc|Arc|Weak|Pin|Cow|(?:Ref|Once|Unsafe)?Cell|Mutex(?:Guard)?|RwLock|Ref(?:Mut)?|Res(?:Mut)?|ManuallyDrop)$/;
const TYPE_PREFIX = unicode(/'\w+|\b(?:mut|const|dyn|impl)\b|[&*]/g);
/** `T` and `R2` stand for types that only the compiler knows. */
const TYPE_PARAMETER = unicode(/^[A-Z]\d?$/);

/** The name that a type goes by: `Foo` for `&'a mut gfx::Foo<T>` and for `Option<Arc<dyn Foo>>`. */
export function plainTypeName(type: string, owner?: string): string | undefined {
  const [, path = '', inner] = unicode(/^\s*([\w:$]*)\s*(?:<(.*)>)?/s).exec(type.replace(TYPE_PREFIX, ''))!;
  const name = path.split('::').at(-1)!;
  if (inner && HOLDER.test(name)) return plainTypeName(splitAtCommas(inner)[0] ?? '', owner);
  if (name === 'Self') return owner;
  return unicode(/^[A-Za-z]/).test(name) && !TYPE_PARAMETER.test(name) ? name : undefined;
}

/** Reads `name: Type`, as of a parameter or a field. */
export function variable(declaration: string, owner?: string): { name: string; type?: string } {
  const colon = topLevel(declaration).search(/(?<!:):(?!:)/);
  const pattern = colon < 0 ? declaration : declaration.slice(0, colon);
  const name = unicode(/(\w+)\s*$/).exec(pattern)?.[1] ?? '';
  return { name, type: colon < 0 ? undefined : plainTypeName(declaration.slice(colon + 1), owner) };
}
