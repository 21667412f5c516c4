import { describe, test } from 'vitest';
import { expectFix, expectNoFix } from './fixes';

describe('JavaScript and TypeScript', () => {
  test('without semicolons', () =>
    expectFix(
      /^Call/,
      `
 export function sky(encoder, night) {
   encoder.pushDebugGroup(\`sky {\`)
-  if (night) return drawStars(encoder)
+  if (night) {
+    const result = drawStars(encoder)
+    encoder.popDebugGroup()
+    return result
+  }
   draw(encoder)
   encoder.popDebugGroup()
 }`,
      'a.js',
    ));

  test('without semicolons, in one line', () =>
    expectFix(
      /^Call/,
      `
 export function sky(encoder, night) {
   encoder.pushDebugGroup('sky')
-  if (night) { drawStars(); return }
+  if (night) { drawStars(); encoder.popDebugGroup(); return }
   encoder.popDebugGroup()
 }`,
      'a.js',
    ));

  test("under the begin's condition", () =>
    expectFix(
      /^Put/,
      `
 class Sky {
     draw(pass: GPURenderPassEncoder): void {
         if (this.debug) {
             pass.pushDebugGroup('sky');
         }
         pass.draw(3);
-        pass.popDebugGroup();
+        if (this.debug) {
+            pass.popDebugGroup();
+        }
     }
 }`,
      'a.ts',
    ));

  test('below the early exit', () =>
    expectFix(
      /^Begin/,
      `
 const sky = (encoder, scene) => {
-  encoder.pushDebugGroup('sky')
   const { sun } = scene
   if (!sun) return
+  encoder.pushDebugGroup('sky')
   draw(encoder)
   encoder.popDebugGroup()
 }`,
      'a.js',
    ));
});

describe('C#', () => {
  test('before the exit', () =>
    expectFix(
      /^Call/,
      `
 class Sky
 {
     bool Draw(CommandBuffer cmd)
     {
         cmd.BeginSample("Sky");
         foreach (var cloud in clouds)
             if (cloud.Covers)
-                return cloud.Draw(cmd);
+            {
+                bool result = cloud.Draw(cmd);
+                cmd.EndSample("Sky");
+                return result;
+            }
         cmd.EndSample("Sky");
         return true;
     }
 }`,
      'a.cs',
    ));

  test('a guard is named by a using declaration', () =>
    expectFix(
      /^Name/,
      `
 class Sky
 {
     void Draw(CommandBuffer cmd)
     {
-        new ProfilingScope(cmd, sampler);
+        using var zone = new ProfilingScope(cmd, sampler);
         cmd.Blit(source, target);
     }
 }`,
      'a.cs',
    ));

  test('a guard that has a name gets its using', () =>
    expectFix(
      /^Declare/,
      `
 class Sky {
     void Draw(CommandBuffer cmd) {
-        var scope = new ProfilingScope(cmd, sampler);
+        using var scope = new ProfilingScope(cmd, sampler);
         cmd.Blit(source, target);
     }
 }`,
      'a.cs',
    ));
});

describe('Objective-C++', () => {
  test('a message is the end', () =>
    expectFix(
      /^Call/,
      `
 @implementation Sky
 - (BOOL)draw:(id<MTLRenderCommandEncoder>)encoder {
     [encoder pushDebugGroup:@"sky"];
-    if (night) return [self drawStars:encoder];
+    if (night) {
+        BOOL result = [self drawStars:encoder];
+        [encoder popDebugGroup];
+        return result;
+    }
     [encoder popDebugGroup];
     return YES;
 }
 @end`,
      'a.mm',
    ));
});

describe('Rust', () => {
  const inFunction = (lines: string, result = '') => `
 fn sky<'a>(encoder: &'a mut wgpu::CommandEncoder, scene: &Scene)${result} {
     encoder.push_debug_group("sky");${lines}
 }`;

  test('in let-else, from an end that is the last expression', () =>
    expectFix(
      /^Call/,
      inFunction(`
     let Some(sun) = scene.sun else {
+        encoder.pop_debug_group();
         return;
     };
     draw(encoder, sun);
     encoder.pop_debug_group()`),
      'a.rs',
    ));

  test('in an arm of a match', () =>
    expectFix(
      /^Call/,
      inFunction(`
     let sun = match scene.sun {
-        None => return,
+        None => {
+            encoder.pop_debug_group();
+            return;
+        }
         Some(sun) => sun,
     };
     encoder.pop_debug_group();`),
      'a.rs',
    ));

  test('on the way out of a ? that gives a value', () =>
    expectFix(
      /^Call/,
      inFunction(
        `
-    let sun = scene.load_sun()?;
+    let sun = match scene.load_sun() {
+        Ok(value) => value,
+        Err(error) => {
+            encoder.pop_debug_group();
+            return Err(error.into());
+        }
+    };
     encoder.pop_debug_group();
     Ok(())`,
        ' -> Result<(), Error>',
      ),
      'a.rs',
    ));

  test('on the way out of a ? that gives none', () =>
    expectFix(
      /^Call/,
      inFunction(
        `
-    scene.draw(encoder)?;
+    if let None = scene.draw(encoder) {
+        encoder.pop_debug_group();
+        return None;
+    }
     encoder.pop_debug_group();
     Some(())`,
        ' -> Option<()>',
      ),
      'a.rs',
    ));

  test('not in the middle of an expression', () =>
    expectNoFix(
      /^Call/,
      inFunction('\ndraw(scene.sun?);\nencoder.pop_debug_group();\nNone', ' -> Option<Sun>'),
      'a.rs',
    ));

  test('below let-else', () =>
    expectFix(
      /^Begin/,
      `
 fn sky(encoder: &mut wgpu::CommandEncoder, scene: &Scene) {
-    encoder.push_debug_group("sky");
     let Some(sun) = scene.sun else { return };
+    encoder.push_debug_group("sky");
     draw(encoder, sun);
     encoder.pop_debug_group();
 }`,
      'a.rs',
    ));

  test("under the begin's condition", () =>
    expectFix(
      /^Put/,
      `
 fn sky(encoder: &mut wgpu::CommandEncoder, debug: bool) {
     if debug {
         encoder.push_debug_group("sky");
     }
     draw(encoder);
-    encoder.pop_debug_group();
+    if debug {
+        encoder.pop_debug_group();
+    }
 }`,
      'a.rs',
    ));

  test('a guard that is bound to _ gets a name', () =>
    expectFix(
      /^Name/,
      `
 fn sky(gpu: &GpuContext, encoder: &mut wgpu::CommandEncoder) {
-    let _ = gpu.span_alloc("sky", "sky", file!(), line!());
+    let _zone = gpu.span_alloc("sky", "sky", file!(), line!());
     draw(encoder);
 }`,
      'a.rs',
    ));

  test('but not one whose borrow would lock the encoder', () =>
    expectNoFix(
      /^Name/,
      'fn sky(profiler: &GpuProfiler, mut encoder: CommandEncoder) {\nprofiler.scope("sky", &mut encoder);\ndraw(&mut encoder);\n}',
      'a.rs',
    ));
});
