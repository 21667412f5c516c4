import { test } from 'vitest';
import { check, checkQuiet } from '../../check-source';

test.each([
  'nvtx3::scoped_range{"z"};',
  'ScopedDebugGroup(context, "z");',
  'if (profiling) TracyGpuZone("z");',
  'if (profiling) { nvtx3::scoped_range range{"z"}; }',
  'label("z");',
])('%s', (statement) =>
  check(`nvtx3::scoped_range label(const char* name) { return nvtx3::scoped_range{name}; }
    void f() { ${statement} draw(); } // expect: discarded-guard`),
);

test('a macro that puts its guard in a block of its own', () =>
  check('#define ZONE(name) do { TracyGpuZone(name); } while (0) // expect: discarded-guard'));

test.each([
  'keep(nvtx3::scoped_range{"z"});',
  'if (on) { TracyGpuZone("z"); draw(); }',
  'TracyGpuZone("still being written");',
  'if (on) { draw(); { TracyGpuZone("switched off"); /* compact(); */ } }',
])('quiet: %s', (statement) => checkQuiet(`void f() { ${statement} }`));

test('a declaration that is all of an arm', () =>
  check(`struct Scope { Scope(const char* name) { nvtxRangePushA(name); } ~Scope() { nvtxRangePop(); } };
    void f() {
      if (a) Scope scope("a"); // expect: discarded-guard
      else Scope scope{"b"}; // expect: discarded-guard
      draw();
    }`));
