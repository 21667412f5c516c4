import { describe, expect, test } from 'vitest';
import { check, checkQuiet } from '../../check-source';

const leak = (begin, end) => `void pass(Timer& timer, Stream& stream) {
  ${begin};
  if (empty()) return; // expect: unclosed-zone
  ${end};
}`;
const write = (query) => `vkCmdWriteTimestamp(cmd, stage, pool, ${query});`;
/** The names do not show which function begins and which ends. */
const timer = (first, second, result = 'void', parameter = '') =>
  `${result} Timer::Alpha(int id) { ${first} }\nvoid Timer::Omega(${parameter}) { ${second} }`;

describe('a profiler that only writes timestamps', () => {
  test.each(
    Object.entries({
      'a stack': timer(`open.push_back(n); ${write('n++')}`, `open.pop_back(); ${write('n++')}`),
      'a depth': timer(
        '++depth; glQueryCounter(next(), GL_TIMESTAMP);',
        'glQueryCounter(next(), GL_TIMESTAMP); depth--;',
      ),
      'two slots': timer(
        'list->EndQuery(heap, D3D12_QUERY_TYPE_TIMESTAMP, id * 2);',
        'auto second = (slot * 2) + 1; list->EndQuery(heap, D3D12_QUERY_TYPE_TIMESTAMP, second);',
        'void',
        'int slot = 0',
      ),
      'two slots, beside a namesake of the call': `void Context::EndQuery(Heap* h, Type t, int i) { m_list->EndQuery(h, t, i); }
        ${timer('m_list->EndQuery(heap, type, 2 * id);', 'm_list->EndQuery(heap, type, 2 * id + 1);', 'void', 'int id')}`,
      "NVRHI's timer": timer('list->beginTimerQuery(query);', 'list->endTimerQuery(query);'),
      'the names of its queries': timer(
        write('spans[id].Start'),
        write('spans[id].End'),
        'void',
        'int id = 0',
      ),
      "the names of its queries, inside Direct3D 11's disjoint query": timer(
        'context->Begin(disjoint); context->End(m_beginQuery);',
        'context->End(m_endQuery); context->End(disjoint);',
      ),
      'the stages of the pipeline': `
        void Timer::Alpha(int id, int frame = 0) { cmd.writeTimestamp2(Stage::eTopOfPipe, pool, find(id, false)); }
        void Timer::Omega(int id = 0, int frame = 0) { cmd.writeTimestamp2(Stage::eBottomOfPipe, pool, find(id, true)); }`,
      'queries 0 and 1': timer(write(0), write(1)),
      'a stack, over a device layer': `void Device::Stamp(Query* query) { contexts[thread]->End(query->resource); }
        ${timer('device->Stamp(take()); names.push(id);', 'device->Stamp(take()); names.pop();')}`,
    }),
  )('is known by %s', (_, source) =>
    check({ 'timer.cpp': source, 'pass.cpp': leak('timer.Alpha(0)', 'timer.Omega()') }),
  );

  test('is known by its token, which need not be ended if it was not begun', () =>
    check({
      'timer.cpp': timer(
        `${write('spans[n].a')} return n++;`,
        `auto& span = spans[token]; ${write('span.b')}`,
        'Token',
        'Token token',
      ),
      'pass.cpp': leak('auto token = timer.Alpha(0)', 'if (token != NONE) timer.Omega(token)'),
    }));

  test('is not blamed for calls that may mean a namesake', () =>
    checkQuiet(`Token GpuTimer::begin(int view) { ${write('spans[n].a')} return n++; }
      void GpuTimer::end(Token token) { ${write('spans[token].b')} }
      void Context::end(Encoder* encoder) { release(encoder); }
      void StepTimer::Start(Cmd cmd) { ${write('id * 2')} }
      void StepTimer::Stop(Cmd cmd) { ${write('id * 2 + 1')} }
      void frame() {
        cpuTimer().Start();
        auto token = gpuTimer.begin(0);
        if (token != NONE) gpuTimer.end(token);
      }`));

  test('is known by a constructor and a destructor', () =>
    check(`struct Timed { Timed(Cmd cmd) { ${write('a')} } ~Timed() { ${write('b')} } };
      void f() {
        Timed kept(cmd);
        Timed{cmd}; // expect: discarded-guard
      }`));

  test('may say that it did not begin', () =>
    checkQuiet(`${timer(`if (full) return false; depth++; ${write('n++')} return true;`, `depth--; ${write('n++')}`, 'bool')}
      void f(Timer& timer) { if (timer.Alpha(0)) { draw(); timer.Omega(); } }`));

  test.each([
    [
      'a.rs',
      `impl Timer {
        fn alpha(&mut self, e: &mut Encoder) { self.open.push(self.n); e.write_timestamp(&self.set, self.n); }
        fn omega(&mut self, e: &mut Encoder) { self.open.pop(); e.write_timestamp(&self.set, self.n); } }
      fn pass(timer: &mut Timer) { timer.alpha(e);
        if empty() { return; } // expect: unclosed-zone
        timer.omega(e); }`,
    ],
    [
      'a.cs',
      `class Timer { void Alpha() { open.Push(n); list.WriteTimestamp(pool, n++); }
        void Omega() { open.Pop(); list.WriteTimestamp(pool, n++); } }
      class Pass { void Draw(Timer timer) { timer.Alpha();
        if (empty) return; // expect: unclosed-zone
        timer.Omega(); } }`,
    ],
  ])('is known in %s', (name, text) => check({ [name]: text }));

  test.each(
    Object.entries({
      laps: timer(`names.push_back(id); ${write('n++')}`, `names.push_back(0); ${write('n++')}`),
      'a pool that is refilled when results are read': timer(
        `vkGetQueryPoolResults(d, pool); free.push_back(old); ${write('first')}`,
        `free.pop_back(); ${write('last')}`,
      ),
      'a list that is opened on demand': timer(
        `if (!isOpen) { isOpen = true; ${write('frame * 2')} }`,
        write('frame * 2 + 1'),
      ),
      'a helper that is given its index': timer(
        'Omega(n); return n++;',
        write('base + index'),
        'int',
        'int index',
      ),
      'a device layer': `void Timer::Alpha(IQuery* q) { if (q->isTimer) ${write('q->a')} else ++active; }
        void Timer::Omega(IQuery* q) { if (q->isTimer) ${write('q->b')} else --active; }`,
      'queries of two things': timer(write('shadowStart'), write('lightEnd')),
      'a class for every kind of query': timer(`if (type == TIME_ELAPSED) ${write('start')}`, write('end')),
      'the timestamps around a frame': `void Timer::BeginFrame(int id) { ${write('start')} } void Timer::Omega(int id) { ${write('end')} }`,
      'a timer of the CPU': timer('open.push(now());', 'open.pop();'),
    }),
  )('is not seen in %s', async (_, source) => {
    const { sites } = await check(
      `${source}\nvoid f(Timer& timer) { timer.Alpha(0); if (a) return; timer.Omega(1); }`,
    );
    expect(sites).toBe(0);
  });
});

describe('a command that is replayed later', () => {
  const [push, pop] = ['glPushDebugGroup(0, 0, -1, text);', 'glPopDebugGroup();'];
  const byTag = `void replay() { for (auto& c : all) switch (c.op) {
    case Op::Draw: draw(); break; case Op::In: ${push} break; case Op::Out: ${pop} break; } }`;

  test.each(
    Object.entries({
      'a tag as an argument': [byTag, 'write(Op::In, name);', 'all.push_back({Op::Out});'],
      'a tag in a field': [
        byTag,
        'Command c; c.op = Op::In; all.push_back(c);',
        'all.emplace_back().op = Op::Out;',
      ],
      'a tag that is named twice': [byTag, 'auto n = sizeOf(Op::In); write(Op::In, n);', 'write(Op::Out);'],
      'a visitor': [
        `void Player::Run(Gl& gl, const In& c) { ${push} } void Player::Run(Gl& gl, const Out& c) { ${pop} }`,
        'In c; c.text = name; all.push_back(c);',
        'all.emplace_back(Out{});',
      ],
      'commands that run themselves': [
        `struct In : Command { void Run() override { ${push} } }; struct Out : Command { void Run() override { ${pop} } };`,
        'all.push_back(std::make_unique<In>(name));',
        'add<Out>();',
      ],
      lambdas: ['', `all.push_back([=] { ${push} });`, `all.push_back([] { ${pop} });`],
    }),
  )('is known by %s', (_, [replay, begin, end]) =>
    check({
      'replay.cpp': replay,
      'stream.cpp': `void Stream::Alpha(const char* name) { ${begin} }\nvoid Stream::Omega() { ${end} }`,
      'pass.cpp': leak('stream.Alpha("z")', 'stream.Omega()'),
    }),
  );

  test('is not a built-in type by which two overloads differ', async () => {
    const { routines } = await check({
      'a.cs': `class Marks {
        void Set(string name) { buffer.BeginSample(name); }
        void Set(object token) { buffer.EndSample(token); }
      }`,
      'b.cs': 'class Text { void Print(string line, object value) { Write(line); } }',
    });
    expect(routines.map(({ routine }) => routine.name)).toEqual(['Set', 'Set']);
  });

  test('is checked where it is queued', () =>
    check({ 'replay.cpp': byTag, 'pass.cpp': leak('stream.write(Op::In)', 'stream.write(Op::Out)') }));

  test('is known by a variant in Rust', () =>
    check({
      'a.rs': `fn replay(c: &Op) { match c { Op::In(text) => gl.push_debug_group(0, 0, text), Op::Out => gl.pop_debug_group(), _ => {} } }
        impl Stream { fn alpha(&mut self, name: String) { self.all.push(Op::In(name)) } fn omega(&mut self) { self.all.push(Op::Out); } }
        fn pass(stream: &mut Stream) { stream.alpha(name);
          if empty() { return; } // expect: unclosed-zone
          stream.omega(); }`,
    }));

  test.each([
    'log(Other::In)',
    'check(c.op == Op::In)',
    'state = Op::In',
    'log("Op::In")',
    'if (has(Op::In)) draw()',
  ])('is not seen in `%s`', (mention) =>
    checkQuiet(`${byTag}\nvoid f() { ${mention}; if (a) return; write(Op::Out); }`),
  );

  test('is not seen in the states of a machine', () =>
    checkQuiet(`void step() { switch (s.now) {
        case State::Idle: ${push} s.now = State::Busy; break; case State::Busy: ${pop} s.now = State::Idle; break; } }
      void f() { s.now = State::Idle; if (a) return; s.now = State::Busy; }`));
});

describe('a function pointer', () => {
  test.each([
    ['glPushDebugGroup', 'glPopDebugGroup'],
    ['&pushOld', 'glPopGroupMarkerEXT'],
    [
      '(PFN_vkCmdBeginDebugUtilsLabelEXT)load("vkCmdBeginDebugUtilsLabelEXT")',
      'load("vkCmdEndDebugUtilsLabelEXT")',
    ],
  ])('is followed from %s', (begin, end) =>
    check({
      'load.cpp': `void load() { api.firstHook = ${begin}; api.secondHook = ${end}; }
        ${begin === '&pushOld' ? 'void pushOld(const char* text) { glPushGroupMarkerEXT(0, text); }' : ''}`,
      'pass.cpp': leak('api.firstHook(cmd)', 'api.secondHook(cmd)'),
    }),
  );

  test("is followed from a back end's table", () =>
    check({
      'gl.c': `static void first(Cmd* cmd) { glPushGroupMarkerEXT(0, cmd->name); }
        static void second(Cmd* cmd) { glPopGroupMarkerEXT(); }
        const Api glApi = { .version = 2, .firstHook = &first, /* the last */ .secondHook = second };`,
      'pass.c': leak('api->firstHook(cmd)', 'api->secondHook(cmd)'),
    }));
});

test('a guard may be made empty, and begun by hand', () =>
  checkQuiet(`struct Group {
      Group(const char* name) { push(name); }
      ~Group() { if (active) pop(); }
      void push(const char* name) { sg_push_debug_group(name); active = true; }
      void pop() { sg_pop_debug_group(); active = false; }
    };
    void f() { Group first{"a"}; Group second; second.push("b"); second.pop(); Group third; third.push("c"); }`));

test("a timer's own End is not the one that it calls on a context", () =>
  check(`void Timer::Begin(int id) { auto ctx = Native(); ctx->End(slots[id].queryStart); }
    void Timer::End(int id) { auto ctx = Native(); ctx->End(slots[id].queryEnd); }
    ${leak('timer.Begin(0)', 'timer.End(0)')}`));
