import { describe, expect, it } from 'vitest';
import { check, checkQuiet, diagnose, workspaceOf } from '../../check-source';

/** In `source`, `push("name")` and `pop()` are wgpu's debug groups. */
const file = (source: string) => ({
  'a.rs': source
    .replaceAll(/(?<![\w.])push\(/g, 'encoder.push_debug_group(')
    .replaceAll(/(?<![\w.])pop\(/g, 'encoder.pop_debug_group('),
});
const inFunction = (body: string, result = '') =>
  file(`fn draw(encoder: &mut Encoder, a: bool, label: Option<&str>, mode: Mode) ${result} {\n${body}\n}\n`);

describe('control flow', () => {
  it.each([
    [
      'if let and is_some',
      'if let Some(label) = label { push(label); } work(); if label.is_some() { pop(); }',
    ],
    ['as_ref', 'if let Some(l) = label.as_ref() { push(l) } if !label.as_deref().is_none() { pop() }'],
    ['match on an option', 'match label { Some(l) => push(l), None => {} } if let Some(_) = label { pop() }'],
    ['a let chain', 'if let Some(l) = label && a { push(l); } if a && label.is_some() { pop(); }'],
    [
      'matches!',
      'if matches!(mode, Mode::A | Mode::B(_)) { push("x"); } if let Mode::B(..) | Mode::A = mode { pop(); }',
    ],
    [
      'arms in another order',
      'match mode { Mode::A => push("a"), Mode::B => {}, Mode::C => push("c") } match mode { Mode::C | Mode::A => pop(), Mode::B => {} }',
    ],
    [
      'a tuple',
      'match (a, label) { (true, Some(l)) => push(l), _ => {} } if a && label.is_some() { pop(); }',
    ],
    ['a shadowed condition', 'if a { push("x"); } { let a = other(); work(a); } if a { pop(); }'],
    ['a labelled block', `push("x"); 'work: { if a { break 'work; } work(); } pop();`],
    ['a pattern that always matches', 'if let mut pass = begin() { push("x"); } pop();'],
    ['a panic', 'push("x"); if a { panic!("no {}", 1); } let Some(l) = label else { todo!() }; pop();'],
    ['a return in a closure', 'push("x"); items.iter().for_each(|i| { if a { return; } work(i) }); pop();'],
    ['an error kept by a closure', 'push("x"); let r = (|| { work()?; Ok(()) })(); pop();'],
    ['cfg and cfg!', '#[cfg(feature = "x")] push("x"); work(); if cfg!(feature = "x") { pop(); }'],
    ['opposite cfgs', '#[cfg(unix)] push("a"); #[cfg(not(unix))] push("b"); pop();'],
    ['a function inside', 'push("x"); fn inner() { return; } pop();'],
    ['a scope guard', 'push("x"); defer! { pop(); } if a { return; } work();'],
    ['brackets in literals', `push(r#"}"x"#); /* } /* } */ } */ work('}', '\\'', "\\"}"); pop();`],
  ])('is quiet on %s', (_, body) => checkQuiet(inFunction(body)));

  it.each([
    ['let … else', 'push("x");\nlet Some(l) = label else { return }; // expect: unclosed-zone\npop();'],
    [
      'an arm',
      'push("x");\nlet n = match mode { Mode::A => 1, _ => return }; // expect: unclosed-zone\npop();',
    ],
    [
      'a labelled continue',
      `'outer: for v in views { push("x"); loop {\nif a { continue 'outer; } // expect: unclosed-zone\nbreak; } pop(); }`,
    ],
    ['?', 'push("x");\nwork()?; // expect: info unclosed-zone\npop();'],
    ['Err', 'push("x");\nif a { return Err(Lost); } // expect: info unclosed-zone\npop();'],
    ['bail!', 'push("x");\nif a { anyhow::bail!("lost"); } // expect: info unclosed-zone\npop();'],
    ['ensure!', 'push("x");\nensure!(a, "lost"); // expect: info unclosed-zone\npop();'],
    ['? inside a macro', 'push("x");\nprintln!("{}", work()?); // expect: info unclosed-zone\npop();'],
    ['cfg on the begin alone', '#[cfg(debug_assertions)] push("x");\npop(); // expect: unmatched-end'],
    ['a guarded arm', 'push("x"); // expect: unclosed-zone\nmatch mode { Mode::A if a => {}, _ => pop() }'],
    [
      'a changed flag',
      'if a { push("x"); }\nlet a = other(); if a { pop(); } // expect: mismatched-condition',
    ],
  ])('finds the fault in %s', (_, body) => check(inFunction(body)));

  it('finds the body after parameters that hold brackets', () =>
    checkQuiet(file('fn draw(Size { width, .. }: Size, colour: [u8; 4]) { push("x"); pop(); }')));

  it('takes a tail expression for a return', () =>
    check(inFunction('push("x");\nif a {\n0 // expect: unclosed-zone\n} else { pop(); 1 }', '-> u32')));
});

const GUARD = `
pub struct Group<'a> { encoder: &'a mut Encoder }
impl<'a> Group<'a> {
    pub fn new(encoder: &'a mut Encoder, name: &str) -> Self { push(name); Self { encoder } }
}
impl Drop for Group<'_> {
    fn drop(&mut self) { self.encoder.pop_debug_group(); }
}
`;

describe('wrappers', () => {
  it('follows methods through fields, holders and traits, across files', () =>
    check({
      'gfx.rs': `
        pub trait Marks { fn begin(&mut self, name: &str); fn end(&mut self); }
        impl<T: Api> Marks for Recorder<T> where T: Send {
            fn begin(&mut self, name: &str) { self.raw.push_debug_group(name) }
            fn end(&mut self) { self.raw.pop_debug_group() }
        }`,
      'sky.rs': `
        struct Sky { out: Option<Box<dyn Marks>>, clock: Timer }
        impl Sky {
            fn draw(&mut self) {
                self.clock.begin("not markup");
                self.out.as_mut().unwrap().begin("sky");
                if self.hidden { return; } // expect: unclosed-zone
                self.out.as_mut().unwrap().end();
            }
        }`,
    }));

  it('follows functions by their module', () =>
    check({
      'marks.rs': `pub fn open(e: &mut E, n: &str) { e.push_debug_group(n); }
        pub fn close(e: &mut E) { e.pop_debug_group(); }`,
      'sky.rs': `fn sky(e: &mut E) {
        crate::marks::open(e, "sky");
        let file = File::open(path, mode);
        if hidden() { return; } // expect: unclosed-zone
        marks::close(e);
      }`,
    }));

  it('follows macros, and the returns that they hide', () =>
    check(
      file(`
        macro_rules! mark { ($e:expr, $($name:tt)*) => { $e.push_debug_group(&format!($($name)*)) }; }
        macro_rules! or_return { ($x:expr) => { match $x { Some(x) => x, None => return } }; }
        fn sky(encoder: &mut Encoder) {
            mark!(encoder, "sky {}", 1);
            let pipeline = or_return!(cache.get()); // expect: unclosed-zone
            pop();
        }`),
    ));

  it('knows a guard by its Drop', () =>
    checkQuiet(
      file(`${GUARD} fn sky(encoder: &mut Encoder, a: bool) {
        let _outer = Group::new(encoder, "sky");
        let _inner = a.then(|| Group::new(encoder, "stars"));
        if a { return; }
        let early = Group::new(encoder, "sun");
        work();
        drop(early);
      }`),
    ));
});

describe('threads', () => {
  const split = (first: string, second: string) =>
    inFunction(
      `${first.replace('…', 'nvtx::range_push!("x")')};\n${second.replace('…', 'nvtx::range_pop!()')};`,
    );

  it.each([
    'std::thread::spawn(move || …)',
    'thread::scope(|s| { s.spawn(|| …); })',
    'rayon::join(|| …, || work())',
    'views.par_iter().enumerate().for_each(|v| { …; })',
    'tokio::spawn(async move { …; })',
    'ComputeTaskPool::get().scope(|s| s.spawn(async move { …; }))',
  ])('knows that %s is another thread', async (form) => {
    expect((await diagnose(split('…', form))).map(({ rule }) => rule)).toEqual(['cross-thread-zone']);
  });

  it('knows that the closure of thread::scope is not', () => checkQuiet(split('…', 'thread::scope(|s| …)')));
});

describe('guards and tokens', () => {
  const withGuard = (body: string) => file(`${GUARD} fn sky(encoder: &mut Encoder) {\n${body}\n}`);
  const withProfiler = (body: string) =>
    file(`fn frame(profiler: &mut GpuProfiler, encoder: &mut Encoder, other: &mut Encoder, a: bool) {
      ${body}
      profiler.resolve_queries(encoder);
    }`);

  it.each([
    'let _ = Group::new(encoder, "x"); // expect: discarded-guard\nwork();',
    '_ = Group::new(encoder, "x"); // expect: discarded-guard\nwork();',
    'let _ = gpu.span_alloc("x", "f", "a.rs", 1).unwrap(); // expect: discarded-guard\nwork();',
    'let group = Group::new(encoder, "x"); // expect: unclosed-zone\nwork(); mem::forget(group);',
  ])('finds the fault in %s', (body) => check(withGuard(body)));

  it.each([
    'let _group = Group::new(encoder, "x"); let _group = Group::new(encoder, "y"); work();',
    'let group = Group::new(encoder, "x"); work(); drop(group); encoder.finish();',
    'let group = Group::new(encoder, "x"); work(); mem::forget(group); pop();',
    'let _group = if on() { Some(Group::new(encoder, "x")) } else { None }; work();',
    'let _span = gpu.as_ref().map(|gpu| gpu.span_alloc("x", "f", "a.rs", 1).unwrap()); work();',
  ])('is quiet on %s', (body) => checkQuiet(withGuard(body)));

  it.each([
    'let q = profiler.begin_query("x", encoder).with_parent(None);\nif a { return; } // expect: unclosed-zone\nprofiler.end_query(encoder, q);',
    'let q = profiler.begin_query("x", encoder); // expect: unclosed-zone\nwork();',
    'let q = profiler.begin_query("x", encoder);\nprofiler.end_query(other, q); // expect: cross-command-list',
    'let s = profiler.manual_owning_scope("x", pass);\nif a { return; } // expect: unclosed-zone\ns.end_query();',
  ])('finds the fault in %s', (body) => check(withProfiler(body)));

  it.each([
    'let q = profiler.begin_pass_query("x", encoder); profiler.end_query(other, q);',
    'let q = a.then(|| profiler.begin_query("x", encoder)); if let Some(q) = q { profiler.end_query(encoder, q); }',
    'let q = profiler.begin_query("x", encoder); pending.push((1, q));',
  ])('is quiet on %s', (body) => checkQuiet(withProfiler(body)));

  it('wants the queries of a profiler resolved', async () => {
    const source = `fn main() { let profiler = GpuProfiler::new(&device, settings).unwrap();
      let _scope = profiler.scope("x", &mut encoder); work(); }`;
    expect((await diagnose(file(source))).map(({ rule }) => rule)).toEqual(['missing-collect']);
  });
});

describe('the catalogue', () => {
  it.each([
    ['raw.begin_debug_marker("x")', 'raw.end_debug_marker()'],
    ['utils.cmd_begin_debug_utils_label(cb, &label)', 'utils.cmd_end_debug_utils_label(cb)'],
    ['gl.push_debug_group(SOURCE, 0, "x")', 'gl.pop_debug_group()'],
    ['context.push_debug_group(SOURCE, 0, "x")', 'context.pop_debug_group()'],
    ['buffer.pushDebugGroup(ns_string!("x"))', 'buffer.popDebugGroup()'],
    ['let id = gpu.begin_span(location).unwrap()', 'gpu.end_span(id)'],
    ['let id = nvtx::range_start!("x")', 'nvtx::range_end!(id)'],
  ])('pairs %s', (begin, end) =>
    check(inFunction(`unsafe { ${begin};\nif a { return; } // expect: unclosed-zone\n${end}; }`)),
  );

  it('sees a group that outlives its pass', async () => {
    const found = await diagnose(inFunction('push("x"); let list = encoder.finish(); pop();'));
    expect(found.map(({ rule }) => rule)).toEqual(['zone-outlives-recording']);
  });

  it('takes no other scope, span or query for markup', async () => {
    const { sites } = await check(
      inFunction(`profiling::scope!("cpu"); client.scope("openid"); let _ = token.span();
        gl.begin_query(glow::TIME_ELAPSED, query); let _ = Range::new(1, 2); thread::scope(|s| {});`),
    );
    expect(sites).toBe(0);
  });
});

describe('half-typed code', () => {
  const source = file(`${GUARD}
fn sky(encoder: &mut Encoder, label: Option<&str>) -> Result<(), Lost> {
    if let Some(label) = label {
        push(label);
    }
    for view in views.iter().map(|view| view.id) {
        let _group = Group::new(encoder, "view");
        match view { 0 => draw(&format!("{}", 1))?, _ => continue }
    }
    if label.is_some() {
        pop();
    }
    Ok(())
}

fn fog(encoder: &mut Encoder) {
    push("fog");
    if hidden() { return; }
    pop();
}
`)['a.rs'];
  const typos = ['{', '}', '(', ')', '"', 'if ', 'let x = ', 'match x {', 'encoder.', '|', '#[', 'm!('];

  it('keeps a typo from hiding the next function, and from raising a flood', async () => {
    const [from, to] = [source.indexOf('    if let'), source.indexOf('    Ok(())')];
    const stride = 7;
    for (let at = from; at < to; at += stride) {
      const typo = typos[((at / stride) % typos.length) | 0];
      const text = source.slice(0, at) + typo + source.slice(at);
      const { diagnostics } = await workspaceOf({ 'a.rs': text }).check();
      const loud = diagnostics.filter(({ severity }) => severity === 'error' || severity === 'warning');
      expect(loud.at(-1)?.message, text).toContain('"fog"');
      expect(loud.length, text).toBeLessThanOrEqual(2);
    }
  });
});

it('a begin that fails has begun nothing', () =>
  check({
    'a.rs': `fn open(encoder: &mut Encoder, stage: &Stage) -> Result<()> { encoder.push_debug_group(stage.title()?); Ok(()) }
    fn record(encoder: &mut Encoder, stage: &Stage) -> Result<()> {
      open(encoder, stage)?;
      stage.record(encoder)?; // expect: info unclosed-zone
      encoder.pop_debug_group();
      Ok(())
    }`,
  }));

it('`map` and `inspect` of one option run together', () =>
  checkQuiet({
    'a.rs': `fn f(encoder: &mut wgpu::CommandEncoder, label: Option<&str>) {
      label.map(|name| encoder.push_debug_group(name)); draw(); label.inspect(|_| encoder.pop_debug_group()); }`,
  }));
