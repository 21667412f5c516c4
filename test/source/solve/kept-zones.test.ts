/** Correct code in which an object, and not the control flow, keeps track of the zones. */

import { describe, expect, test } from 'vitest';
import { check, checkQuiet, diagnose, inFunction } from '../../check-source';

const PUSH = 'vkCmdBeginDebugUtilsLabelEXT(cb, &label);';
const POP = 'vkCmdEndDebugUtilsLabelEXT(cb);';

describe('a label around a whole command buffer', () => {
  const start = `VkCommandBuffer Pool::Take() { auto cb = Next(); vkBeginCommandBuffer(cb, &info); ${PUSH}`;
  const finish = `void Queue::Submit(VkCommandBuffer cb) { ${PUSH} Sync(cb); ${POP} ${POP} vkEndCommandBuffer(cb); }`;

  test('is ended by whatever finishes the buffer', () =>
    checkQuiet({ 'pool/a.cpp': `${start} return cb; }`, 'queue/b.cpp': finish }));

  test('is nothing that those who take a buffer on demand must balance', () =>
    checkQuiet({
      'a.cpp': `${start} return cb; }\n${finish}
        void Flush(Pool& pool, Queue& queue) { queue.Submit(pool.Take()); }
        void Upload(Pool& pool) { if (!spare) spare = pool.Take(); if (empty()) return; Copy(spare); }`,
    }));

  test('is still a fault if nothing ends it', () =>
    check(`void Record(VkCommandBuffer cb) {
      vkBeginCommandBuffer(cb, &info);
      ${PUSH} // expect: unclosed-zone
      Draw(cb);
    }`));

  test('does not excuse a second label', () =>
    check({
      'pool/a.cpp': `${start}\n Clear(cb); ${PUSH} // expect: unclosed-zone\n return cb; }`,
      'queue/b.cpp': finish,
    }));

  test("does not excuse an end before a container's", () =>
    check({
      'pool/a.cpp': `${start} return cb; }`,
      'queue/b.cpp': finish,
      'pass/c.cpp': `void Sky(VkCommandBuffer cb) { ${PUSH} Draw(cb); ${POP}
        ${POP} // expect: unmatched-end
        sort(all.begin(), all.end()); }`,
    }));
});

test('the timestamps around a whole command list are no zone', async () => {
  const { sites } = await check(`
    void Device::Next() { Wait(); list->Reset(allocator, nullptr); list->EndQuery(heap, D3D12_QUERY_TYPE_TIMESTAMP, frame * 2); }
    void Device::Submit() { list->EndQuery(heap, D3D12_QUERY_TYPE_TIMESTAMP, frame * 2 + 1); list->Close(); Next(); }
    void Device::Wait() { if (busy()) Submit(); }`);
  expect(sites).toBe(0);
});

describe('an object that remembers what is bound', () => {
  const user = `void Commands::Unbind() { if (m_pass) ${POP} m_pass = nullptr; }
    void Draw(Commands& commands) { for (auto& pass : passes) { commands.Bind(pass); Work(); } }`;

  test.each([
    `if (pass != m_pass) { if (m_pass) ${POP} ${PUSH} m_pass = pass; }`,
    `if (m_pass == pass) return; Unbind(); ${PUSH} m_pass = pass;`,
  ])('needs no balance from its callers: %s', (body) =>
    checkQuiet(`void Commands::Bind(Pass* pass) { ${body} }\n${user}`),
  );

  test('is not one that begins whatever it remembers', () =>
    check(`void Commands::Bind(Pass* pass) { if (pass != m_pass) m_changes++; ${PUSH} m_pass = pass; }
      void Commands::Unbind() { ${POP} }
      void Draw(Commands& commands) { commands.Bind(pass);
        if (empty()) return; // expect: unclosed-zone
        commands.Unbind(); }`));
});

test("a callee that ends its own zone by a flag leaves its caller's to the caller", () =>
  checkQuiet(`void enter_pass(List* list) { bind(list); list->in_pass = true; ${PUSH} }
    void leave_pass(List* list) { if (list->in_pass) { ${POP} list->in_pass = false; } }
    void note(List* list) { ${'write(list); '.repeat(45)} leave_pass(list); }
    #define NOTE() note(list)
    void draw(List* list) { enter_pass(list); work(list); leave_pass(list); }
    void barrier(List* list) {
      leave_pass(list);
      ${PUSH}
      NOTE();
      ${POP}
    }`));

test('a method that unwinds to a label, and begins the inner ones again, is its end', () =>
  checkQuiet(`void Labels::Push(Label label) { ${PUSH} m_open.push_back(label); }
    void Labels::Remove(int index) {
      for (int i = index; i < m_open.size(); i++) ${POP}
      for (int i = index + 1; i < m_open.size(); i++) ${PUSH}
      m_open.erase(index);
    }
    void Blit(Labels& labels) { labels.Push(label); Copy(); labels.Remove(0); }`));

describe('a macro that begins a zone, and declares the object that ends it', () => {
  const scope = `struct Pop { Pop(int) {} ~Pop() { glPopDebugGroup(); } };
    #define SCOPE(name) Pop pop((glPushDebugGroup(0, 0, -1, name), 0))`;

  test('is a guard', () => checkQuiet(`${scope}\nvoid Sky() { SCOPE("sky"); if (night) return; Draw(); }`));

  test('needs no other end', () =>
    check(`${scope}\nvoid Sky() { SCOPE("sky"); Draw();
      glPopDebugGroup(); // expect: mismatched-end
    }`));
});

describe('`else if` with no `else`', () => {
  test('covers a value that it compares with constants', () =>
    checkQuiet(inFunction('if (eye == 0) push("left"); else if (eye == 1) push("right");\ndraw();\npop();')));

  test('does not cover two different values', () =>
    check(
      inFunction(
        'if (eye == 0) push("left"); else if (mode == 1) push("flat");\ndraw();\npop(); // expect: unmatched-end',
      ),
    ));
});

describe("a receiver's type", () => {
  const pass = `struct GlPass { void Bind(Cmd* cb = 0) { ${PUSH} } void Unbind(Cmd* cb) { ${POP} } };
    struct GlTarget { void Bind() { Select(); } }; template <class T> struct Rc { T* get(); };`;

  test('is what a generic getter names', () =>
    checkQuiet(`${pass}\nvoid Clear() { for (auto target : all) target.As<GlTarget>()->Bind(); }`));

  test('is seen through a reference count', () =>
    check(`${pass}\nvoid Draw(Rc<GlPass> pass) { pass->Bind(cb);
      if (empty()) return; // expect: unclosed-zone
      pass->Unbind(cb); }`));
});

const regions = (repeat: string) => `
  void Context::pushRegion(Label label) { vkCmdBeginDebugUtilsLabelEXT(cmd, &label); stack.push_back(label); }
  void Context::popRegion(Kind kind) {
    ${repeat} vkCmdEndDebugUtilsLabelEXT(cmd);
  }
  void Pass::label(Context& context) { describe(targets); context.pushRegion(make("pass")); }
  void Pass::run(Context& context) { bind(targets); label(context); }`;

test("a class's own stack of zones may be unwound from anywhere", async () => {
  await checkQuiet(regions('for (int i = find(kind); i < stack.size(); i++)'));
  expect((await diagnose(regions(''))).map(({ rule }) => rule)).toEqual(['unclosed-zone']);
});

test('one task may begin a frame that another ends, if the end counts the depth', () =>
  checkQuiet(`void Device::StartFrame() { if (depth++ == 0) glPushDebugGroup(0, 0, -1, "frame"); }
    void Device::EndFrame() { if (--depth == 0) { collect(); glPopDebugGroup(); } }
    void pick(Device* device) { device->StartFrame(); draw(); device->EndFrame(); }
    void InputTask::Prepare(Device* device) { allocate(); device->StartFrame(); }
    void PresentTask::Execute(Device* device) { present(); device->EndFrame(); }`));

test('a label that is postponed until its encoder is made', () =>
  check({
    'a.mm': `void Blit::PushGroup(const char* label) {
        if (_encoder) [_encoder pushDebugGroup:@(label)]; else _label = [@(label) copy];
      }
      void Blit::PopGroup() { if (_encoder) [_encoder popDebugGroup]; }
      void Blit::MakeEncoder() {
        if (!_encoder) { _encoder = [_buffer blitCommandEncoder]; if (_label) [_encoder pushDebugGroup:_label]; }
      }
      void Blit::Copy() { MakeEncoder(); [_encoder copyFromBuffer:from]; }
      void upload(Blit& blit) { blit.PushGroup("upload"); blit.Copy();
        if (failed) return; // expect: unclosed-zone
        blit.PopGroup(); }`,
  }));
