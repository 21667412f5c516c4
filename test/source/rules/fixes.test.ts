import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../../server/source/rules/fixes/fix';
import { silence } from '../../../server/source/rules/fixes/silence';
import { cpp } from '../../../server/source/index/cpp';
import { expectFix, expectNoFix, fixed } from './fixes';

const ENGINE = {
  'gpu.h': `
    void begin(Cmd* cmd, const char* name) { PIXBeginEvent(cmd, 0, name); }
    void end(Cmd* cmd) { PIXEndEvent(cmd); }
    void endFrame(Cmd* cmd) { resolve(cmd); end(cmd); }
    #define CHECK(x) if (!(x)) return`,
};
const fix = (title: RegExp, diff: string, name = 'a.cpp') => expectFix(title, diff, name, ENGINE);
const noFix = (title: RegExp, body: string) =>
  expectNoFix(title, `void f(Cmd* cmd) {\n${body}\n}\n`, 'a.cpp', ENGINE);

describe('add the end before the exit', () => {
  const CALL = /^Call/;

  test("it names the engine's own end and the exit", async () => {
    const text = 'void f(Cmd* c) { begin(c, "a"); if (x) return; draw(c); end(c); }';
    expect(await fixed(text, 'a.cpp', ENGINE)).toEqual({
      "Call 'end' before this 'return'":
        'void f(Cmd* c) { begin(c, "a"); if (x) { end(c); return; } draw(c); end(c); }',
    });
  });

  test("for a wrapper that makes its call inside a macro, but not inside a function's call", async () => {
    const fixesWith = (around: string) =>
      fixed(`void beginLabel(Cmd* c, Text name) { ${around}(vkCmdBeginDebugUtilsLabelEXT(c, name)); }
        void endLabel(Cmd* c) { ${around}(vkCmdEndDebugUtilsLabelEXT(c)); }
        void f(Cmd* c) { beginLabel(c, "a"); if (x) return; draw(c); endLabel(c); }`);
    expect(await fixesWith('VK_CALL')).toHaveProperty(["Call 'endLabel' before this 'return'"]);
    expect(await fixesWith('submit')).toEqual({});
  });

  test('past a call with a hundred overloads that call one another', async () => {
    const overloads = Array.from(
      { length: 100 },
      (_, at) => `void draw(Cmd* c, T${at} t) { ${'draw(c, t.next); '.repeat(10)}}`,
    );
    const text = 'void f(Cmd* c) { begin(c, "a"); draw(c, a); if (x) return; draw(c, b); end(c); }';
    expect(await fixed([text, ...overloads].join('\n'), 'a.cpp', ENGINE)).toHaveProperty([
      "Call 'end' before this 'return'",
    ]);
  });

  test('with tabs, and braces on their own lines', () =>
    fix(
      CALL,
      `
 void f(Cmd* cmd)
 {
 	begin(cmd, "a");
 	if (lost) // rare
+	{
+		end( cmd );
 		return; // nothing to do
+	}
 	else
 		draw(cmd);
 	end( cmd );
 }`,
    ));

  test('with the brace at the end of the line', () =>
    fix(
      CALL,
      `
 void f(Cmd* cmd) {
   for (auto& light : lights) {
     begin(cmd, "}");
-    if (light.off) continue; // why
-    else prepare();
+    if (light.off) {
+      end(cmd);
+      continue; // why
+    } else prepare();
     end(cmd);
   }
 }`,
    ));

  test('before the list is closed', () =>
    fix(
      CALL,
      `
 bool f(Cmd* cmd) {
     commandList->beginMarker("a");
     if (lost) {
         log();
+        commandList->endMarker();
         commandList->close();
         return false;
     }
     commandList->endMarker();
     return true;
 }`,
    ));

  test('before a returned value that closes the list', () =>
    fix(
      CALL,
      `
 VkResult f(VkCommandBuffer cmd) {
     vkCmdBeginDebugUtilsLabelEXT(cmd, &label);
-    if (lost) return vkEndCommandBuffer(cmd);
+    if (lost) {
+        vkCmdEndDebugUtilsLabelEXT(cmd);
+        return vkEndCommandBuffer(cmd);
+    }
     vkCmdEndDebugUtilsLabelEXT(cmd);
     return VK_SUCCESS;
 }`,
    ));

  test('innermost first', () =>
    fix(
      CALL,
      `
 void f(Cmd* cmd) {
     begin(cmd, "outer");
     nvtxRangePushA("middle");
     if (lost) {
         log();
+        nvtxRangePop();
+        end(cmd);
         return;
     }
     nvtxRangePop();
     end(cmd);
 }`,
    ));

  test("under the begin's condition", () =>
    fix(
      CALL,
      `
 void f(Cmd* cmd, bool markers) {
     if (markers) begin(cmd, "a");
     if (lost) {
+        if (markers) end(cmd);
         return;
     }
     if (markers) end(cmd);
 }`,
    ));

  test("under the begin's directive", () =>
    fix(
      CALL,
      `
 void f(Cmd* cmd) {
 #ifdef MARKERS
     begin(cmd, "a");
 #endif
     if (lost) {
+#ifdef MARKERS
+        end(cmd);
+#endif
         return;
     }
 #ifdef MARKERS
     end(cmd);
 #endif
 }`,
    ));

  test('after any call in the returned value, where the zone has no list', () =>
    expectFix(
      CALL,
      `
 int f() {
     nvtxRangePushA("a");
     if (simple) {
-        return solve(matrix);
+        int result = solve(matrix);
+        nvtxRangePop();
+        return result;
     }
     nvtxRangePop();
     return last;
 }`,
    ));

  test.each([
    ['a.cpp', 'bool', 'bool'],
    ['a.cpp', 'const Image&', 'const Image&'],
    ['a.c', 'static struct image *', 'struct image *'],
  ])('after the work of the returned value, in %s for %s', (name, type, declared) =>
    fix(
      CALL,
      `
 ${type} f(Cmd* cmd) {
     begin(cmd, "a");
     if (simple) {
-        return drawSimple(cmd);
+        ${declared} result = drawSimple(cmd);
+        end(cmd);
+        return result;
     }
     end(cmd);
     return last;
 }`,
      name,
    ),
  );

  test('after the work of a void value', () =>
    fix(
      CALL,
      `
 void f(Cmd* cmd) {
     begin(cmd, "a");
-    if (simple) return drawSimple(cmd);
+    if (simple) {
+        drawSimple(cmd);
+        end(cmd);
+        return;
+    }
     end(cmd);
 }`,
    ));

  test('in a block where a label follows the new variable', () =>
    fix(
      CALL,
      `
 int f(Cmd* cmd, int result) {
     begin(cmd, "a");
     switch (mode) {
     case 1:
-        return draw(cmd);
+        {
+            int result2 = draw(cmd);
+            end(cmd);
+            return result2;
+        }
     default:
         break;
     }
     end(cmd);
     return 0;
 }`,
    ));

  test.each([
    ['a macro hides the exit', 'begin(cmd, "a");\nCHECK(ready);\nend(cmd);'],
    [
      "the end's argument is not declared yet",
      'begin(cmd, "a");\nif (lost) return;\nCmd* same = cmd;\nend(same);',
    ],
    ["a lambda's value may be void", 'run([&] {\nbegin(cmd, "a");\nif (lost) return draw();\nend(cmd);\n});'],
  ])('not when %s', (_, body) => noFix(CALL, body));
});

describe('move the begin below the early exits', () => {
  const MOVE = /^Begin/;

  test('past all of them', () =>
    fix(
      MOVE,
      `
 void f(Cmd* cmd) {
     prepare();
 
-    begin(cmd, "a"); // the pass
-
     auto* mesh = scene.getMesh();
     if (!mesh) {
         warn("no mesh");
         return;
     }
     CHECK(mesh->isReady());
 
+    begin(cmd, "a"); // the pass
+
     draw(cmd);
     end(cmd);
 }`,
    ));

  test.each([
    ['work would drop out of the zone', 'clear(cmd);\nif (lost) return;'],
    ['the condition does work', 'if (!drawSky()) return;'],
    ['the branch records', 'if (simple) { copy(cmd); return; }'],
    ['the branch does not always leave', 'if (lost) { if (gone) return; recover(); }'],
    ['another exit ends the zone', 'if (gone) { end(cmd); return; }\nif (lost) return;'],
    ['its argument changes on the way', 'name = other;\nif (lost) return;'],
    ['it would enter a directive', '#if DEBUG\nif (lost) return;\n#endif'],
  ])('not when %s', (_, between) => noFix(MOVE, `begin(cmd, name);\n${between}\ndraw(cmd);\nend(cmd);`));
});

describe("put the end under the begin's condition", () => {
  test('as that one is written', () =>
    fix(
      /^Put/,
      `
 void f(Cmd* cmd, bool markers) {
     if( markers )
     {
         begin(cmd, "a");
     }
     draw(cmd);
-    end(cmd);
+    if( markers )
+    {
+        end(cmd);
+    }
 }`,
    ));

  test('of an else', () =>
    fix(
      /^Put/,
      `
 void f(Cmd* cmd, bool a, bool b) {
     if (a || b) skip();
     else begin(cmd, "a");
-    end(cmd);
+    if (!(a || b)) end(cmd);
 }`,
    ));

  test('in place of another', () =>
    fix(
      /^Put/,
      `
 void f(Cmd* cmd, bool a, bool b) {
     if (a)
         begin(cmd, "a");
     draw(cmd);
-    if (b)
+    if (a)
         end(cmd);
 }`,
    ));

  test('which may be none', () =>
    fix(
      /^End the zone/,
      `
 void f(Cmd* cmd) {
     begin(cmd, "a");
     if (visible) {
         draw(cmd);
-        end(cmd);
     }
+    end(cmd);
 }`,
    ));

  test.each([
    ['the condition has changed since', 'if (on) begin(cmd, "a");\non = next();\nend(cmd);'],
    ['its variable is out of scope', 'if (bool on = next()) begin(cmd, "a");\nend(cmd);'],
    ['the end does more than end a zone', 'if (on) begin(cmd, "a");\nendFrame(cmd);'],
    ['asking again would do work', 'if (advance()) begin(cmd, "a");\nend(cmd);'],
    ['work follows the end in its branch', 'begin(cmd, "a");\nif (on) {\nend(cmd);\ndraw(cmd);\n}'],
  ])('not when %s', (_, body) => noFix(/./, body));
});

describe('remove a stray end', () => {
  test('the second of two', () =>
    fix(
      /^Remove this/,
      `
 void f(Cmd* cmd) {
     begin(cmd, "a");
     end(cmd);
     draw(cmd);
-    end(cmd); // a
 }`,
    ));

  test('the conditional one, with an if that is left empty', () =>
    fix(
      /^Remove the earlier/,
      `
 void f(Cmd* cmd) {
     begin(cmd, "a");
-    if (lost) {
-        end(cmd);
-    }
     end(cmd);
 }`,
    ));

  test('leaving a body to an if that has an else', () =>
    fix(
      /^Remove the earlier/,
      `
 void f(Cmd* cmd) {
     begin(cmd, "a");
-    if (lost) end(cmd);
+    if (lost) {}
     else draw(cmd);
     end(cmd);
 }`,
    ));
});

describe('silence the line', () => {
  const silenced = (text: string) => {
    const found = silence(text, text.indexOf('return'), 'unclosed-zone', cpp.lexicon);
    return found && applyEdits(text, found.edits);
  };

  test('with its indentation and line break', () => {
    expect(silenced('{\r\n\tif (a) return;\r\n}')).toBe(
      '{\r\n\t// gpu-zones-disable-next-line unclosed-zone\r\n\tif (a) return;\r\n}',
    );
  });

  test('not inside a literal', () => {
    expect(silenced('log(R"(one\ntwo)"); return;')).toBeUndefined();
  });

  test('not inside a macro', () => {
    expect(silenced('#define LEAVE \\\n  return')).toBeUndefined();
  });
});

describe('an end that is put under an #if', () => {
  const begin = ' void step() {\n #ifdef TRACE\n     nvtxRangePushA("z");\n #endif\n     solve();';

  test('keeps its comment', () =>
    expectFix(/under/, `\n${begin}\n+#ifdef TRACE\n     nvtxRangePop(); // z\n+#endif\n }`));

  test('may have no code after it on its line', () =>
    expectNoFix(/under/, `${begin}\n nvtxRangePop(); publish();\n}`));
});

test('an end that leaves its condition leaves the comments there', () =>
  expectFix(
    /whatever/,
    `
 void step() {
     nvtxRangePushA("z");
     if (verbose) {
         // Why.
-        nvtxRangePop();
     }
+    nvtxRangePop();
 }`,
  ));

test('an end macro without arguments comes after the work that is returned', () =>
  expectFix(
    /before/,
    `
 #define ZONE_END nvtxRangePop();
 int step() {
     nvtxRangePushA("z");
     if (small) {
-        return solveOnHost(2);
+        int result = solveOnHost(2);
+        ZONE_END
+        return result;
     }
     ZONE_END
     return 0;
 }`,
  ));

test('no result is declared of a type that a variable hides', () =>
  expectNoFix(
    /before/,
    `struct extent { int w, h; };
    extent fit() {
      nvtxRangePushA("z");
      int extent = probe();
      if (quick) return measure(extent);
      nvtxRangePop();
      return {};
    }`,
  ));

test.each(['UPLOAD_OR_RETURN()', 'UPLOAD_OR_RETURN(mesh)'])('a begin stays above the work of %s', (use) =>
  expectNoFix(
    /below/,
    `#define ${use} if (!upload()) return
    void step() {
      nvtxRangePushA("z");
      ${use};
      solve();
      nvtxRangePop();
    }`,
  ),
);
