import { expect, test } from 'vitest';
import { check, checkQuiet, diagnose } from '../../check-source';

const between = (first: string, second: string, before = '') =>
  `void f() { ${before} PIXBeginEvent(${first}, 0, "z"); draw(); PIXEndEvent(${second}); }`;

test.each([
  ['graphics', 'compute'],
  ['m_lists[0].Get()', 'm_lists[1].Get()'],
  ['list', ''],
])('%s is not %s', async (first, second) => {
  expect(await diagnose(between(first, second))).toMatchObject([{ rule: 'cross-command-list' }]);
});

test.each([
  ['m_list.Get()', 'this->m_list.get()', ''],
  ['list', 'm_list.Get()', 'auto* list = m_list.Get();'],
  ['list', 'm_list', 'auto* list = GetList();'],
  ['current()', 'm_list', ''],
  ['lists[i]', 'lists[j]', ''],
])('%s may be %s', (first, second, before) => checkQuiet(between(first, second, before)));

test('the target is carried through wrappers', () =>
  check(`void mark(const char* name, List& list) { SDL_PushGPUDebugGroup(list.native, name); }
    void unmark(List& list) { SDL_PopGPUDebugGroup(list.native); }
    void f(List& graphics, List& compute) {
      mark("z", graphics);
      unmark(compute); // expect: cross-command-list
    }`));

test('Vulkan labels may span command buffers', () =>
  check(
    'void f() { vkCmdBeginDebugUtilsLabelEXT(first, &z); vkCmdEndDebugUtilsLabelEXT(last); } // expect: info cross-command-list',
  ));
