import { expect, test } from 'vitest';
import { diagnose } from '../../check-source';

const callers = (count: number, body: string, name = 'pass', comment = '') =>
  Array.from({ length: count }, (_, i) => `void ${name}${i}() { ${body} } ${comment}`).join('\n');

const LISTS = `void List::Reset() { clear(); nvtxRangePushA(m_name); }
  void List::Commit() { nvtxRangePop(); submit(); }
  void frame(List& list) { list.Reset(); draw(); list.Commit(); }\n`;
const ZONE = 'nvtxRangePushA("z"); draw(); nvtxRangePop();';
const linesOf = async (source: string) => (await diagnose(source)).map(({ start }) => start.line);

test('many calls that leave a zone open are one warning, which lists them', async () => {
  const [only, ...others] = await diagnose(
    LISTS + callers(6, `${ZONE} List uploads; uploads.Reset(); ${ZONE}`),
  );
  expect(others).toEqual([]);
  expect(only.message).toMatch(/^'Reset' begins zone 'm_name', and 6 calls that lead here never end it\./);
  expect(only.related.map(({ start }) => start.line)).toEqual([4, 5, 6, 7, 8, 9]);
});

test('and so are many that end a zone which they have not begun', async () => {
  const found = await diagnose(LISTS + callers(5, `${ZONE} List list; list.Commit(); ${ZONE}`));
  expect(found).toMatchObject([{ rule: 'unmatched-end', start: { line: 2 } }]);
});

test('a few such calls are each reported', async () => {
  expect(await linesOf(LISTS + callers(4, `${ZONE} List uploads; uploads.Reset(); ${ZONE}`))).toEqual([
    4, 5, 6, 7,
  ]);
});

test('and so are many, where as many others balance', async () => {
  const right = callers(5, 'List list; list.Reset(); draw(); list.Commit();', 'right');
  const source = `${LISTS}${callers(5, `${ZONE} List uploads; uploads.Reset(); ${ZONE}`)}\n${right}`;
  expect(await linesOf(source)).toEqual([4, 5, 6, 7, 8]);
});

test('calls that name their zones are each reported, however many they are', async () => {
  const wrappers = 'void in(Text name) { nvtxRangePushA(name); }\nvoid out() { nvtxRangePop(); }\n';
  expect(await linesOf(wrappers + callers(5, `${ZONE} in("sky"); draw();`))).toEqual([3, 4, 5, 6, 7]);
});

test('comments at all the calls silence the one warning', async () => {
  const body = `${ZONE} List uploads; uploads.Reset(); ${ZONE}`;
  const silenced = callers(5, body, 'pass', '// gpu-zones-disable-line unclosed-zone');
  expect(await linesOf(LISTS + silenced)).toEqual([]);
  expect(await linesOf(`${LISTS}${silenced}\n${callers(1, body, 'more')}`)).toEqual([1]);
});
