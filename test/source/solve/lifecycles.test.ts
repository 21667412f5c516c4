/** Zones that an object keeps open from one of its calls to another. */

import { describe, expect, test } from 'vitest';
import { check, checkQuiet, diagnose } from '../../check-source';

const LABELS = `void Label(Cmd cmd, const char* name) { vkCmdBeginDebugUtilsLabelEXT(cmd, make(name)); }
  void Unlabel(Cmd cmd) { vkCmdEndDebugUtilsLabelEXT(cmd); }\n`;

test('a begin that has a zone of its own, beside the end that is named after it', () =>
  checkQuiet(`${LABELS}
    void Device::BeginTile() { Label(cmd, "tile"); Label(cmd, "wipe"); wipe(cmd); Unlabel(cmd); }
    void Device::EndTile() { Unlabel(cmd); }`));

test("a flush, which ends a list's label and begins it again", () =>
  checkQuiet(`${LABELS}
    void List::Begin() { StartRecording(); Label(m_cmd, "list"); }
    void List::End() { Unlabel(m_cmd); vkEndCommandBuffer(m_cmd); }
    void List::Flush() { End(); queue->Execute(this); Begin(); }
    void frame(List& list) { list.Begin(); draw(list); list.End(); }`));

test('two functions that each label the lists of one object', () =>
  checkQuiet(`${LABELS}
    static void open(Upload* upload) { start(upload); Label(upload->draws, "a"); if (upload->copies) Label(upload->copies, "a"); }
    static void submit(Upload* upload) { Unlabel(upload->draws); if (upload->copies) Unlabel(upload->copies); queue(upload); }
    void add(Upload* upload) { if (isIdle(upload)) open(upload); copy(upload); }`));

test("a pass's label that is ended by its flag", () =>
  checkQuiet(`${LABELS}
    void Renderer::OpenPass(Target target) { setUp(target); Label(cmd, "pass"); isLabelled = true; }
    void Renderer::ClosePass() { finish(); if (isLabelled) { Unlabel(cmd); isLabelled = false; } }
    void Renderer::Draw(Op op) { if (op.opensPass) OpenPass(op.target); Label(cmd, "draw"); draw(op); Unlabel(cmd); }
    void Renderer::Record() { for (Op op : ops) Draw(op); ClosePass(); }`));

test('a label that each subpass takes over from the last', () =>
  checkQuiet(`${LABELS}
    void Recorder::Visit(Task task) {
      if (!task.isSubpass) Label(cmd, task.name);
      else { Unlabel(cmd); Label(cmd, task.name); }
      draw(task);
      if (task.isFinal) Unlabel(cmd);
    }`));

test('a begin that always returns true', async () => {
  const node = `${LABELS}bool Node::Enter(Cmd cmd) { Label(cmd, name); return true; }\n`;
  await checkQuiet(`${node}void Node::Run(Cmd cmd) { if (Enter(cmd)) { draw(cmd); Unlabel(cmd); } }`);
  await checkQuiet(`${node}void Node::Run(Cmd cmd) { bool ok = Enter(cmd); draw(cmd); Unlabel(cmd); }`);
  await check(`${node}void Node::Run(Cmd cmd) {
    if (!Enter(cmd)) return;
    if (night) return; // expect: unclosed-zone
    Unlabel(cmd);
  }`);
});

test('a handle that its end casts into a local', () =>
  checkQuiet(`void* open(VkCommandBuffer cmd) { return new tracy::VkCtxScope(ctx, &where, cmd, true); }
    void shut(void* handle) { auto* scope = (tracy::VkCtxScope*)handle; delete scope; }
    void record(VkCommandBuffer cmd) { void* zone = open(cmd); draw(cmd); shut(zone); vkEndCommandBuffer(cmd); }`));

test('commands that are queued by a chain of calls', () =>
  checkQuiet(`struct PushPass : Pass { void Render(Args& args) override { PIXBeginEvent(args.list, 0, name); } };
    struct PopPass : Pass { void Render(Args& args) override { PIXEndEvent(args.list); } };
    void load() { technique.Add(make_shared<PushPass>("sky")).Add(sky).Add(make_shared<PopPass>()); }
    int main() { task = std::async(std::launch::async, &load); }`));

test("a function of the project's own that only sounds like a begin", async () =>
  expect(
    await diagnose(`void Chart::PushGpuSample(float ms) { history[next] = ms; }
      void Chart::Update(Stats stats) { scroll(); if (stats.ready) PushGpuSample(stats.ms); }`),
  ).toEqual([]));

test("an end that a library's layers forward to its users", () =>
  checkQuiet(`${LABELS}
    Buffer Base::Take(Buffer cmd, const char* name) { Label(cmd, name); return Move(cmd); }
    void Base::Finish() { Unlabel(m_cmd); m_cmd.Release(); }
    void Compute::Done() { Base::Finish(); }
    void submit(Compute& compute) { flush(); compute.Done(); queue(compute); }`));

test('a timer that a list begins as it starts, and that its queue ends', () =>
  checkQuiet(`${LABELS}
    void Timer::Open(Cmd cmd) { Label(cmd, name); }
    void Timer::Shut(Cmd cmd) { Unlabel(cmd); }
    void List::Start(Timer& timer) { vkBeginCommandBuffer(cmd, &info); timer.Open(cmd); }
    void Queue::Submit(List& list, Timer& timer) { timer.Shut(list.cmd); Label(q, "submit"); execute(list); Unlabel(q); }`));

test('an end that an atomic flag lets happen only once', () =>
  checkQuiet(`${LABELS}
    void Timer::Open(Cmd cmd) { Label(cmd, name); }
    void Timer::Shut(Cmd cmd) { if (ended.load()) return; Unlabel(cmd); ended.store(true); }`));

test('a flush that renews the zone of its list is no markup to its callers', async () => {
  const { routines } =
    await check(`void Scheduler::Start() { vkBeginCommandBuffer(cmd, &info); new (scope) tracy::VkCtxScope(ctx, &where, cmd, true); }
    void Scheduler::Flush() { scope->~VkCtxScope(); vkEndCommandBuffer(cmd); Start(); }
    struct Scheduler { tracy::VkCtxScope* scope; };
    void present(Scheduler& scheduler) { draw(); scheduler.Flush(); }`);
  expect(routines.filter(({ sites }) => sites.length > 0).map(({ routine }) => routine.name)).toEqual([
    'Start',
    'Flush',
  ]);
});

test('two functions that are named as a pair, each with a zone of its own', () =>
  checkQuiet(`${LABELS}
    void Shadow_Begin(Cmd cmd) { Label(cmd, "shadow"); Label(cmd, "clear"); clear(cmd); Unlabel(cmd); }
    void Shadow_End(Cmd cmd) { Label(cmd, "blur"); blur(cmd); Unlabel(cmd); Unlabel(cmd); }`));

test('a function that draws and returns its list is no factory', () =>
  check(`void List::Open(const char* name) { PIXBeginEvent(raw, 0, name); }
    void List::Shut() { PIXEndEvent(raw); }
    List Engine::Draw(List list) {
      list.Open("sea"); drawSea(list); list.Shut();
      list.Open("sky"); // expect: unclosed-zone
      drawSky(list);
      return list;
    }`));

test("finishing a list that a function has started ends none of its callers' zones", async () => {
  const found = await diagnose(`Context& Context::Begin() { return pool.next(); }
    Context& Graphics::Begin(const char* name) { Context& made = pool.next(); Label(made.cmd, name); return made; }
    void Context::Finish() { Unlabel(cmd); submit(cmd); }
    void Upload(Buffer& to) { Context& own = Context::Begin(); own.Copy(to); own.Finish(); }
    void Resize() { Context& main = Graphics::Begin("resize"); Upload(a); Upload(b); Upload(c); main.Finish(); }
    ${LABELS}`);
  expect(found.map(({ start }) => start.line)).toEqual([4]);
});

describe('a class that labels each of its lists', () => {
  const list = (start) => `${LABELS}
    void List::Begin(const char* name) { ${start}(m_cmd, &info); Label(m_cmd, name); }
    void List::Push(const char* name) { Label(m_cmd, name); }
    void List::Pop() { Unlabel(m_cmd); }
    void List::End() { Unlabel(m_cmd); vkEndCommandBuffer(m_cmd); }\n`;

  test.each(['vkBeginCommandBuffer', 'Loader::BeginCommandBuffer'])('that %s starts', (start) =>
    checkQuiet(`${list(start)}
      List* Pool::Acquire() { if (m_current) return m_current; List* made = make(); made->Begin("list"); return made; }
      void frame(List& list) { list.Begin("frame"); list.Push("sky"); draw(list); list.Pop(); list.End(); }`),
  );

  test.each([
    ['the function that starts it', 'list.Begin("frame");', ''],
    ['a function that only finishes it', '', ''],
    [
      'a callee',
      'list.Begin("frame"); sky(list); list.End(); } // expect: info zone-outlives-recording\nvoid sky(List& list) {',
      '//',
    ],
  ])('hides no end that is missing in %s', (_, before, mask) =>
    check(`${list('vkBeginCommandBuffer')}
      void frame(List& list) { ${before}
        list.Push("sky"); // expect: unclosed-zone
        draw(list); ${mask} list.End();
      }`),
  );

  test('hides no end too many', () =>
    check(`${list('vkBeginCommandBuffer')}
      void frame(List& list) { list.Begin("frame"); list.Push("sky"); draw(list); list.Pop();
        list.Pop(); // expect: unmatched-end
        list.End(); }`));
});

test('a begin whose end is left to an object that is returned under another type', () =>
  checkQuiet(`${LABELS}
    struct Range { Range(Cmd cmd) : m_cmd(cmd) {} ~Range() { Unlabel(m_cmd); } Cmd m_cmd; };
    shared_ptr<void> declare(Cmd cmd, const char* name) { Label(cmd, name); auto range = make_shared<Range>(cmd); keep(range); return range; }
    void sky(Cmd cmd) { auto range = declare(cmd, "sky"); if (night) return; draw(cmd); }`));
