import { describe, expect, test } from 'vitest';
import { unicode } from '../../server/source/unicode';
import { check } from '../check-source';
import { expectFix } from './rules/fixes';

test('a pattern keeps its meaning, for names of any script', () => {
  expect('início in\u3000doğru do'.match(unicode(/\b(?:in|do)\b/g))).toEqual(['in', 'do']);
  expect('\ufeffgröße+𠮷田.値'.match(unicode(/[\w.]+/g))).toEqual(['größe', '𠮷田.値']);
  expect('ЗОНА_1 Зона ZONE_影 𠮷'.match(unicode(/\b[A-Z][A-Z\d_]+\b/g))).toEqual(['ЗОНА_1', 'ZONE_影']);
});

/** Each `§` is a letter of the script, and each `¶` its capital. */
const PROGRAMS = {
  'a.cpp': `
    #define ¶ZONE(§name) ¶Guard guard§(§name)
    #define CHECK¶(in§) if (!(in§)) return
    struct ¶Guard { ¶Guard(const char* §) { nvtxRangePushA(§); } ~¶Guard() { nvtxRangePop(); } };
    struct Gpu§ { void do§() { nvtxRangePushA("a"); } void undo§() { nvtxRangePop(); } };
    struct Other§ { void do§() { log(); } void undo§() { log(); } };
    struct Pass§ { Gpu§* §gpu; Other§ §other; void run(); };
    void Pass§::run() {
      ¶ZONE("whole");
      §other.do§();
      CHECK¶(ready);
      §gpu->do§();
      CHECK¶(loaded); // expect: unclosed-zone
      §gpu->undo§();
    }
    void same(bool on§) { if (on§) nvtxRangePushA("b"); draw(); if (on§) nvtxRangePop(); }
    void handle() {
      auto §id = nvtxRangeStartA("c");
      if (lost) return; // expect: unclosed-zone
      nvtxRangeEnd(§id);
    }`,
  'a.rs': `
    struct ¶Guard<'a> { §pass: &'a mut Pass }
    impl Drop for ¶Guard<'_> { fn drop(&mut self) { self.§pass.pop_debug_group(); } }
    impl ¶Guard<'_> { fn new(§pass: &mut Pass) -> Self { §pass.push_debug_group("a"); Self { §pass } } }
    macro_rules! open§ { ($§p:expr) => { $§p.push_debug_group("b") }; }
    fn draw§(§pass: &mut Pass, §name: Option<&str>) {
      let _§ = ¶Guard::new(§pass);
      if let Some(§) = §name { §pass.push_debug_group(§); }
      if §name.is_some() { §pass.pop_debug_group(); }
      open§!(§pass);
      if lost { return; } // expect: unclosed-zone
      §pass.pop_debug_group();
    }`,
  'a.cs': `
    static class ¶Marks { public static void ¶Open(this List§ §list) => §list.PushDebugGroup("a"); }
    class ¶Door { public void ¶Open() { Creak(); } }
    class Pass§ { List§ §list; ¶Door §door;
      void Draw§() {
        §door.¶Open();
        if (early) return;
        §list.¶Open();
        if (lost) return; // expect: unclosed-zone
        §list.PopDebugGroup();
      } }`,
  'a.ts': `
    class Marks§ { §open(§p) { §p.pushDebugGroup('a'); } §close(§p) { §p.popDebugGroup(); } }
    class Door§ { §open(§p) { creak(); } }
    function draw§(§marks: Marks§, §door: Door§, §p) {
      §door.§open(§p);
      if (early) return;
      §marks.§open(§p);
      if (lost) return; // expect: unclosed-zone
      §marks.§close(§p);
    }`,
  'a.py': `
from torch.cuda import nvtx as §nvtx
class Marks§:
    def §open(self): §nvtx.range_push("a")
    def §close(self): §nvtx.range_pop()
def draw§(§marks: Marks§):
    §marks.§open()
    if lost: return # expect: unclosed-zone
    §marks.§close()`,
};

describe.each([
  ['ASCII', 'q', 'Q'],
  ['Latin', 'é', 'É'],
  ['Cyrillic', 'ж', 'Ж'],
  ['Chinese', '描', '𠮷'],
])('with %s names', (_, small, capital) => {
  const spelt = (text) => text.replaceAll('§', small).replaceAll('¶', capital);

  test.each(Object.entries(PROGRAMS))('wrappers, guards, handles and conditions hold in %s', (name, text) =>
    check({ [name]: spelt(text) }),
  );

  test('a fix repeats the condition and keeps the result', () =>
    expectFix(
      /^Call/,
      spelt(`
 int draw§(Cmd* §cmd, bool on§) {
   if (on§) PIXBeginEvent(§cmd, 0, "a");
   if (early) {
-    return §cmd->Draw(3);
+    int result = §cmd->Draw(3);
+    if (on§) PIXEndEvent(§cmd);
+    return result;
   }
   if (on§) PIXEndEvent(§cmd);
   return 0;
 }`),
    ));
});
