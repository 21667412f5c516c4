/** Finds the line of the user's own code that is nearest to a kernel's launch. */

import type { SourcePlace, SourceSearch, ZoneOrigin } from '../protocol/source-link';
import { isWord, unicode } from '../source/unicode';
import { findDefinitions } from './functions';
import type { SourceText } from './source-text';

/** Installed packages, and Python's own library. */
const LIBRARY = /[\\/](?:site-packages|dist-packages|lib[\\/]python[\d.]+|Python\d+[\\/]Lib)[\\/]/i;
/** As in `<built-in method relu of type object at 0x…>` and `aten::relu`. */
const CALLED = unicode(/^<built-in (?:function|method) (\w+)|^\w+::(\w+)$/);

/** @param callers The innermost first. */
export async function launchSites(
  callers: ZoneOrigin[],
  find: (origin: ZoneOrigin) => Promise<SourceSearch>,
  read: (path: string) => Promise<SourceText | undefined>,
): Promise<SourcePlace[]> {
  for (const [depth, caller] of callers.entries()) {
    const own = (await find(caller)).places.filter(({ path }) => !LIBRARY.test(path));
    if (own.length === 0) continue;
    return Promise.all(
      own.map(async (place) => {
        const source = await read(place.path);
        const line = source && lineOfCall(source, place.line, caller, callers[depth - 1]);
        return { ...place, line: line ?? place.line, role: 'launch' };
      }),
    );
  }
  return [];
}

/** A Python frame names the line of its `def`. If its body calls the next zone's function only once, that line is nearer. */
function lineOfCall(
  source: SourceText,
  line: number,
  caller: ZoneOrigin,
  callee?: ZoneOrigin,
): number | undefined {
  const called =
    callee?.function ??
    CALLED.exec(callee?.name ?? '')
      ?.slice(1)
      .find(Boolean);
  if (!isWord(caller.function ?? '') || !isWord(called ?? '')) return undefined;
  const body = findDefinitions(source, { name: caller.function! }).find(
    ({ first, last }) => first < line && line <= last + 1,
  );
  if (!body || !/^\s*(?:@|(?:async\s+)?def\s)/.test(source.lines[line - 1]!)) return undefined;
  const call = unicode(`(?<!def\\s+)\\b${called!}\\s*\\(`);
  const [only, other] = source.indicesWhere(
    (text, index) => index >= line && index <= body.last && call.test(text),
  );
  return only !== undefined && other === undefined ? only + 1 : undefined;
}
