import { describe, expect, test } from 'vitest';
import { rewriteObjectiveC } from '../../../server/source/index/cpp/objective-c/rewrite';
import { check, checkQuiet, diagnose } from '../../check-source';

const marked = (code: string) =>
  code.replaceAll('PUSH', '[encoder pushDebugGroup:@"x"]').replaceAll('POP', '[encoder popDebugGroup]');
const inMethod = (body: string) => ({
  'Pass.m': marked(
    `@implementation Pass\n- (void)draw:(id<MTLRenderCommandEncoder>)encoder twice:(BOOL)a {\n${body}\n}\n@end\n`,
  ),
});

describe('a leak is found beyond', () => {
  test.each([
    'Mesh* mesh = [[Mesh alloc]initWithDevice:[view device] size:a ? 1 : 2 :3];',
    '[(id<MTLBlitCommandEncoder>)other fill:(__bridge void*)data\n  range:NSMakeRange(0, sizes[(int)kind])];',
    'NSString* s = [NSString stringWithFormat:@"%d ]" @"%@", n, [names[i] description]];',
    'id options = @{ @"a" : @[ @1, @YES, ], key : @(n + 1) }; SEL s = @selector(draw:twice:);',
    'for (Mesh* mesh in [scene meshes]) { [mesh draw]; }',
    'if (@available(macOS 13.0, *)) [mesh draw]; else [other draw];',
    '@autoreleasepool { @synchronized(self) { [mesh draw]; } }',
    '__block int n = 0; [meshes each:^BOOL(Mesh* mesh, BOOL* stop) { if (mesh) return YES; return NO; } done:^{ return; }];',
    'void (^done)(int) = ^(int n) { return; }; done(1);',
    'float n = (float)[view size].width ^ [mesh count];',
    'id all = [[NSMutableArray<Mesh*> alloc] init];',
    'CHECK_STATE\n[mesh draw];',
  ])('%s', (code) => check(inMethod(`PUSH;\n${code}\nif (a) return; // expect: unclosed-zone\nPOP;`)));
});

test.each([
  'PUSH; @try { if (a) return; [mesh draw]; } @catch (NSException* e) { @throw; } @finally { POP; }',
  'PUSH; @try { if (a) return; } @finally { POP; }',
  'if (@available(iOS 11, *)) PUSH; [mesh draw]; if (@available(iOS 11, *)) POP;',
  'if ([self isTracing]) PUSH; [mesh draw]; if (self.isTracing) POP;',
  'id a = [queue commandBuffer]; id b = [queue commandBuffer]; [a pushDebugGroup:@"x"]; [b commit]; [a popDebugGroup];',
  '[self.encoder pushDebugGroup:@"x"]; [_encoder popDebugGroup];',
  'void (^finish)(void) = ^{ POP; }; PUSH; if (a) { finish(); return; } finish();',
])('quiet: %s', (body) => checkQuiet(inMethod(body)));

test('fast enumeration is read in a body with no send', () =>
  check(
    inMethod(
      'nvtxRangePushA("x");\nfor (id m in all) if (a) return; // expect: unclosed-zone\nnvtxRangePop();',
    ),
  ));

test('a leak inside a block is found in its place', () =>
  check(
    inMethod('[queue run:^{\n[a run:^{\nPUSH;\nif (a) return; // expect: unclosed-zone\nPOP;\n}];\n}];'),
  ));

test.each([
  'dispatch_async(queue, ^{ % })',
  '[buffer addCompletedHandler:^(id<MTLCommandBuffer> done) { % }]',
])('a zone that ends in %s crosses threads', async (spawn) => {
  const found = await diagnose(inMethod(`nvtxRangePushA("x"); ${spawn.replace('%', 'nvtxRangePop();')};`));
  expect(found.map(({ rule }) => rule)).toEqual(['cross-thread-zone']);
});

test('a diagnostic covers the whole send', async () => {
  const send = '[[self encoder] popDebugGroup]';
  const [found] = await diagnose(inMethod(`${send};`));
  expect(found!.end.column - found!.start.column).toBe(send.length);
});

test('wrappers are shared between methods, macros and C++', () =>
  check({
    'Marker.h': `#define END_GROUP(e) [e popDebugGroup]
      @protocol Other;
      @interface Marker : NSObject <Other>
      - (void)open:(NSString*)name on:(id<MTLCommandEncoder>)encoder;
      @end
      @interface Pass : NSObject
      @property (nonatomic, strong) Marker* marker;
      @end`,
    'Marker.mm': `void finish_group(id encoder) { END_GROUP(encoder); }
      @implementation Marker { int _depth; }
      - (void)open:(NSString*)name on:(id<MTLCommandEncoder>)encoder;
      { [encoder pushDebugGroup:name]; }
      @end
      @implementation Door
      - (void)open:(NSString*)who on:(id)day { creak(); }
      @end`,
    'Pass.mm': `@implementation Pass (Drawing)
      - (void)draw {
        [_marker open:@"x" on:encoder];
        if (a) return; // expect: unclosed-zone
        finish_group(encoder);
      }
      @end`,
  }));

test.each([
  'table[(int)kind] = rows[i][(size_t) j] + f(x)[a ? (int)b : c] + v[a ? b : c] + v[sizeof x] + v[n + (int)k];',
  'auto f = [this, &a, b = std::move(c)](int n) { return n ^ mask; }; auto [x, y] = pair;',
  'for (auto in : inputs) self.n += _n; for (Stream in = open(); in; ) {}',
  '[[maybe_unused]] int a[N * 2]; [[using gnu: hot]]; delete[] p; new Foo*[(int)n]; x = a ^ Mask{1};',
])('plain C++ is left alone: %s', (code) => {
  expect(rewriteObjectiveC(code)).toEqual([]);
});

test('no cut of a line crashes, or gives more than one warning', async () => {
  const { 'Pass.m': source } = inMethod(
    '  PUSH;\n  [meshes each:^(Mesh* m) {\n    [m draw:@[ @1 ] on:encoder];\n  }];\n  POP;',
  );
  for (let at = 0; at < source.length; at += 2) {
    const found = await diagnose({ 'Pass.m': source.slice(0, at) + source.slice(source.indexOf('\n', at)) });
    expect(found.filter(({ severity }) => severity !== 'info').length).toBeLessThanOrEqual(1);
  }
});
