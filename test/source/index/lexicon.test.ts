import { expect, test } from 'vitest';
import { expression } from '../../../server/source/index/expressions';
import { lexiconOf } from '../../../server/source/index/front-ends';

/** Each comment stands in «», and each literal in ‹›. */
test.each([
  ['cpp', 'a «// b \\\r\n c»\r\nd «/* " */» ‹"/* \\" "› e'],
  ['cpp', `u8‹R"x(")" // )x"› BAR‹"("› 1'000'000 + ‹'"'› + ‹'RIFF'›`],
  ['cpp', '‹"being typed);›\nnext «/* never closed»'],
  ['csharp', '‹@"a\\"› ‹@"b""c"› ‹$"{(a ? "}" : "//")}"› ‹$$"""" """ """"› d'],
  ['csharp', `«#region Don't "quote»\n#if A «// b»\n‹'\\u0022'›`],
  ['rust', `«/* a /* b */ " */» fn f<'a>(x: &'a u8) { b‹'"'›; ‹'\\u{1F600}'›; ‹'😀'› }`],
  ['rust', 'b‹r#"a"b"#› r#type ‹"two\n// lines"›'],
  ['javascript', 'a = ‹/["/]\\//›.test(‹`\n//`›) / 2 / b; «// c»\n<p>Don\'t {d}</p>'],
  ['python', `‹'''a ' #\n'''› r‹"\\"#"› «# it's»\n‹""› a // b`],
])('%s: %j', (language, marked) => {
  const text = marked.replace(/[«»‹›]/g, '');
  const found = lexiconOf(language).replace(text, (token, isComment) =>
    isComment ? `«${token}»` : `‹${token}›`,
  );
  expect(found).toBe(marked);
});

test('a directive goes on through a comment, and not through a string that looks like one', () => {
  const text = '#define A /* b\n */ c \\\n d\ne\n  #define F "/*"\ng */';
  expect(lexiconOf('cpp').withoutDirectives.mask(text).match(/\S+/g)).toEqual(['e', 'g', '*/']);
});

test.each([
  ['cpp', 'f("a" /* b */ " \\"c\\"", R"x(d\\")x") // "e"', ['a "c"', 'd\\"']],
  ['rust', 'f(r#"a"#, "b")', ['a', 'b']],
  ['python', `f('a', """b""")`, ['a', 'b']],
])('the strings of %s: %j', (language, text, strings) => {
  const lexicon = lexiconOf(language);
  expect(lexicon.stringsIn(lexicon.withoutComments(text))).toEqual(strings);
});

test('the separators of a number make no string that could name a zone', () => {
  expect(expression("0xFF'00'AA'FF").literal).toBeUndefined();
});
