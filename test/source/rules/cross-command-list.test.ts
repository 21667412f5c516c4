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

test("the thread's zones overlap one that a list keeps for the whole frame", () =>
  checkQuiet(`void Frame::Start() {
      PIXBeginEvent(PIX_COLOR_INDEX(1), L"start");
      PIXBeginEvent(m_list.Get(), 0, "frame");
      PIXEndEvent();
    }
    void Frame::Finish() {
      PIXBeginEvent(PIX_COLOR_INDEX(1), L"finish");
      PIXEndEvent(m_list.Get());
      PIXEndEvent();
    }
    void tick(Frame& frame) { frame.Start(); draw(); frame.Finish(); }`));

test('a list that is given by its index belongs to its object', () =>
  check(`void Context::Open(const char* name, int slot) { PIXBeginEvent(m_lists[slot], 0, name); }
    void Context::Shut(int slot) { PIXEndEvent(m_lists[slot]); }
    void blur(Context& direct) { direct.Open("blur", 0u); draw(); direct.Shut(0); }
    void occlusion(Context& direct, Context& compute) {
      direct.Open("occlusion", 0);
      compute.Shut(0); // expect: info cross-command-list
    }`));

test('an end wrapper that forgets to name its list', async () => {
  const wrappers = (end) => `void List::In(const Char* name) { PIXBeginEvent(m_list.p, Tint(), name); }
    void List::Out() { ${end}
    }`;
  await check(wrappers('PIXEndEvent(); // expect: cross-command-list').replace('Tint()', '0'));
  await checkQuiet(wrappers('PIXEndEvent(m_list.p);'));
});

test("a local lambda's parameter is the list that it is given", () =>
  check(`void f(Cmd* direct, Cmd* compute) {
      auto end = [](Cmd* list) { PIXEndEvent(list); };
      PIXBeginEvent(direct, 0, "a"); draw(); end(direct);
      PIXBeginEvent(direct, 0, "b"); draw();
      end(compute); // expect: info cross-command-list
    }`));

test("a scope-exit helper's parameter may be any list", () =>
  checkQuiet({
    'a.cpp': `void f(Cmd* cmd) { PIXBeginEvent(cmd, 0, "a");
      std::unique_ptr<Cmd, void (*)(Cmd*)> guard(cmd, [](Cmd* list) { PIXEndEvent(list); }); draw(); }`,
    'a.rs': `fn f(encoder: &mut wgpu::CommandEncoder) { encoder.push_debug_group("a");
      let mut guard = scopeguard::guard(encoder, |e| e.pop_debug_group()); draw(&mut guard); }`,
  }));

test('a copy is the same list from its assignment on', () =>
  check(`void Pass::Sky(Cmd* cmd) { m_cmd = cmd; PIXBeginEvent(cmd, 0, "sky"); draw(); PIXEndEvent(m_cmd); }
    void Pass::Sea(Cmd* next) { PIXBeginEvent(m_cmd, 0, "sea"); draw(); m_cmd = next;
      PIXEndEvent(next); // expect: info cross-command-list
    }`));

test.each([
  'ComPtr<ID3D12GraphicsCommandList4> other; list->QueryInterface(IID_PPV_ARGS(&other));',
  'ComPtr<ID3D12GraphicsCommandList4> other; list->QueryInterface(IID_PPV_ARGS(other.GetAddressOf()));',
  'ComPtr<ID3D12GraphicsCommandList4> other; list.As(&other);',
  'Wrapped other{list};',
  'auto other = weak.lock();',
])('one list under a second name: %s', (naming) =>
  checkQuiet(`void pass(List list) { ${naming} PIXBeginEvent(other, 0, "a"); draw(); PIXEndEvent(list); }`),
);

test('the interface of another list', () =>
  check(`void pass(List list, List copies) {
    ComPtr<ID3D12GraphicsCommandList4> other; copies->QueryInterface(IID_PPV_ARGS(&other));
    PIXBeginEvent(other, 0, "a");
    PIXEndEvent(list); // expect: info cross-command-list
  }`));
