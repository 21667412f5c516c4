import { expect, test } from 'vitest';
import { cpp } from '../../../server/source/index/cpp';

test.each([
  ['S& operator=(S&& other) noexcept', 'operator='],
  ['S& operator = (S&& other)', 'operator='],
  ['S operator~() const', 'operator~'],
  ['bool operator()(int x)', 'operator()'],
  ['int operator[](int x)', 'operator[]'],
  ['T* operator->()', 'operator->'],
  ['bool operator<(const S& other)', 'operator<'],
  ['S& operator<<(int x)', 'operator<<'],
  ['explicit operator bool() const', 'operator bool'],
  ['operator const ns::Id&() const', 'operator const ns::Id&'],
  ['void* operator new[](size_t size)', 'operator new[]'],
  ['void operatorPanel()', 'operatorPanel'],
])('names %s', async (head, name) => {
  const { outline } = await cpp.load();
  const outside = head.replace('operator', 'S::operator');
  for (const text of [`struct S { ${head} {} };`, `${outside} {}`])
    expect(outline(text, 's.cpp').routines).toMatchObject([{ kind: 'function', name, owner: 'S' }]);
});

test('takes no assignment operator for a field', async () => {
  const { outline } = await cpp.load();
  const text = 'struct S { S& operator=(const S&) = delete; S& operator=(S&&); Guard guard; };';
  expect([...outline(text, 's.cpp').types[0].fields]).toEqual([['guard', 'Guard']]);
});
