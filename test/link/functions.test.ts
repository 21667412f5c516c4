import { expect, test } from 'vitest';
import { findDefinitions, parseFunctionName } from '../../server/link/functions';
import { SourceText } from '../../server/link/source-text';

test.each([
  ['draw', 'draw'],
  ['gfx::Renderer::draw', 'draw'],
  ['virtual const char *gfx::Pass<std::pair<int, int> >::draw(int) const &', 'draw'],
  ['void Pass<T>::draw(F&&) [with T = int; F = main()::<lambda()>]', 'draw'],
  ['Renderer::draw::<lambda_1>::operator ()', 'draw'],
  ['Renderer::draw() const::<lambda(int)>', 'draw'],
  ['auto Renderer::draw()::(anonymous class)::operator()() const', 'draw'],
  ["`anonymous-namespace'::draw", 'draw'],
  ['<wgpu::Pass as Node>::draw::{{closure}}', 'draw'],
  ['Renderer::~Renderer', '~Renderer'],
  ['operator()', undefined],
  ['.*+', undefined],
  ['', undefined],
])('%s stands in the source as %s', (signature, name) => {
  expect(parseFunctionName(signature)?.name).toBe(name);
});

const definitions = (text, signature) =>
  findDefinitions(new SourceText(text, 'a.cpp'), parseFunctionName(signature));

test.each([
  ['void Pass::draw(int a,\n    int b)\n{\n#if A\n  f();\n#endif\n}', 6],
  ['Pass::draw() : a{1} {\n  f();\n}', 2],
  ['void draw(int a[], std::function<void()> f) {\n  f();\n}', 2],
  ["#[profiling::function]\npub fn draw<'a>(&'a self) {\n  f();\n}", 3],
  ['void Pass::draw([[maybe_unused]] int a)\n{\n}', 2],
  ['Pass::draw()\n  : a({\n    1})\n{\n}', 4],
  ['def draw(self):\n  f()', 1],
])('finds the extent of %j', (text, last) => {
  expect(definitions(`${text}\nint next;`, 'Pass::draw')).toEqual([{ first: 0, last }]);
});

test.each([
  'void draw();\nvoid f() {}',
  'if (draw()) {\n}',
  'pass.draw(1);',
  'draw([&] {\n});',
  'draw({1, 2});',
  '// void draw() {',
  'void redraw() {}',
  'void Other::draw() {}',
])('%j defines no Pass::draw', (text) => {
  expect(definitions(text, 'Pass::draw')).toEqual([]);
});
