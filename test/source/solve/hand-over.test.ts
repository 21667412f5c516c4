import { describe, expect, test } from 'vitest';
import { check, checkQuiet, diagnose } from '../../check-source';

describe('a guard that is moved into a lambda', () => {
  const guard = `struct Range { Range(const char* name) { nvtxRangePushA(name); } ~Range() { nvtxRangePop(); } };`;
  const inCpp = (rest) => `${guard}\nvoid f() {\nauto zone = std::make_unique<Range>("z");\n${rest}\n}`;
  const inRust = (rest) => ({
    'a.rs': `fn f() {\nlet zone = gpu.span_alloc("z", "f", "a.rs", 1).unwrap();\n${rest}\n}`,
  });

  test.each([
    inCpp('std::thread([z = std::move(zone)] { work(); }).detach(); // expect: cross-thread-zone'),
    inCpp(
      'pool.submit([zone = std::move(zone)]() mutable {\nzone.reset(); // expect: cross-thread-zone\n});',
    ),
    inRust('thread::spawn(move || {\nlet _held = zone;\nwork();\n}); // expect: cross-thread-zone'),
    inRust('thread::spawn(move || {\nlet zone = zone;\nwork();\n}); // expect: cross-thread-zone'),
    inRust('thread::spawn(move || {\ndrop(zone); // expect: cross-thread-zone\n});'),
  ])('ends on its thread: %#', (files) => check(files));

  test.each([
    inCpp('std::thread([&zone] { work(); }).join();'),
    inCpp('std::thread([data = std::move(data)] { work(); }).join();'),
    inCpp('retry([z = std::move(zone)] { work(); });'),
    inRust('thread::spawn(move || work());'),
    inRust('thread::spawn(move || { let _ = zone; });'),
    inRust('thread::spawn(move || { let zone = other(); zone.work(); });'),
  ])('is told from one that stays: %#', (files) => checkQuiet(files));
});

describe("Unity's jobs", () => {
  const scheduled = (call, comment = '') => ({
    'Job.cs': `struct Cull : IJob { public void Execute() { cmd.EndSample("z"); ${comment}\n} }
      struct Other : IJob { public void Execute() { Work(); } }`,
    'Pass.cs': `class Pass { void Render() { cmd.BeginSample("z"); var job = new Cull { cmd = cmd }; new Other().Schedule(); ${call}; } }`,
  });

  test.each(['job.Schedule().Complete()', 'job.ScheduleByRef(after)', 'new Cull { cmd = cmd }.Schedule()'])(
    'run on a worker after %s',
    (call) => check(scheduled(call, '// expect: info cross-thread-zone')),
  );

  test.each([
    ['Schedule(n, 64)', 1],
    ['ScheduleParallel(n, size, after)', 1],
    ['Schedule(n, after)', 0],
    ['Run(n)', 0],
  ])('share their rounds among workers after %s: %i', async (call, count) => {
    const found = await diagnose({
      'A.cs': `struct Record : IJobParallelFor { public void Execute(int i) {
        if (i == 0) cmds[i].BeginSample("z");
        if (i == n - 1) cmds[i].EndSample("z");
      } }`,
      'B.cs': `class Pass { void Render() { new Record().${call}; } }`,
    });
    expect(found.map(({ rule }) => rule)).toEqual(Array(count).fill('cross-thread-zone'));
  });
});

test('a zone that crosses jobs is not reported again where its first list is closed', () =>
  check(`void f() {
    pool.submit([&] { PIXBeginEvent(first, 0, "z"); first->Close(); });
    pool.submit([&] { PIXEndEvent(second); second->Close(); }); // expect: cross-thread-zone
  }`));

test('a factory may return its guard in braces', () =>
  check({
    'label.h': `struct Label { Label(Cmd c, const char* n) { PIXBeginEvent(c, 0, n); } ~Label() { PIXEndEvent(c); } };`,
    'list.cpp': 'Label List::Make(const char* name) const { return {cmd, name}; }',
    'use.cpp': `void f(List& list) {
      auto kept = list.Make("a");
      list.Make("b"); // expect: discarded-guard
    }`,
  }));

test('a handle that has the name of a class with a context makes none', () =>
  check({
    'dx.cpp':
      'namespace dx { Queue::Queue(Device& d, Type t) { ctx = TracyD3D12Context(d, q); TracyD3D12Collect(ctx); } }',
    'rhi.cpp': `namespace rhi { Queue::Queue(IQueue& q) : impl(q) {}
      Queue Kit::GetQueue() { return Queue(impl.Find()); }
      void Present(Kit& kit) { kit.GetQueue(); } }`,
    'leak.cpp': `void Render() {
      dx::Queue queue(device, type); // expect: context-exhaustion
    }`,
  }));

test.each([
  ['work(&mut frame);', ''],
  ['frame = next();', '// expect: mismatched-condition'],
])('a borrow that is made again after `%s`', (between, comment) =>
  checkQuiet({
    'a.rs': `fn f(mut frame: Frame) {
      let params = &frame.params;
      if let Some(utils) = params.utils() { utils.cmd_begin_debug_utils_label(cb, &label); }
      ${between}
      let params = &frame.params;
      if let Some(utils) = params.utils() { utils.cmd_end_debug_utils_label(cb); } ${comment}
    }`,
  }),
);

test.each([
  ['Job job; job.run = [] {', '}; JobSystem::Submit(job);'],
  ['QThreadPool::globalInstance()->start([] {', '});'],
])('an end in %s … %s', (before, after) =>
  check(`void frame() {
    nvtxRangePushA("frame");
    ${before} work(); nvtxRangePop(); ${after} // expect: cross-thread-zone
  }`),
);
