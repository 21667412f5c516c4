import { test } from 'vitest';
import { checkQuiet } from '../../check-source';

const BEGIN = 'TracyCZoneN(zone, "load", 1);';
const END = 'TracyCZoneEnd(zone);';
const CROSSES = '// expect: cross-thread-zone';
const inFiber = (name, code) => `TracyFiberEnter(${name}); ${code} TracyFiberLeave;`;
const onTwoThreads = (first, second, expectation = '') => `
  static const char* loader = "loader";
  static const char mixer[] = "mixer";
  void load(Job& job) {
    std::thread([&] { ${first} }).join();
    std::thread([&] { ${second} }).join(); ${expectation}
  }`;

test.each(
  Object.entries({
    'one fiber on two threads': onTwoThreads(inFiber('loader', BEGIN), inFiber('loader', END)),
    'a token that is copied': onTwoThreads(
      inFiber('loader', `${BEGIN} job.zone = zone;`),
      inFiber('loader', 'TracyCZoneEnd(job.zone);'),
    ),
    'the C macros and a hint': onTwoThreads(
      `TracyCFiberEnter(loader); ${BEGIN} TracyCFiberLeave;`,
      `TracyFiberEnterHint(loader, 1); ${END} TracyFiberLeave;`,
    ),
    'names that may be one fiber': onTwoThreads(inFiber('job.name', BEGIN), inFiber('current()', END)),
    'an early way out of the fiber': onTwoThreads(
      inFiber('loader', `if (job.empty) { TracyFiberLeave; return; } ${BEGIN}`),
      inFiber('loader', END),
    ),
    wrappers: `#define ATTACH(name) TracyFiberEnter(name)
      void adopt(Job& job) { TracyFiberEnter(job.name); }
      ${onTwoThreads(`ATTACH(job.name); ${BEGIN}`, `adopt(job); ${END}`)}`,
    'a guard of the fiber': `struct InFiber {
        InFiber(const char* name) { TracyFiberEnter(name); }
        ~InFiber() { TracyFiberLeave; }
      };
      ${onTwoThreads(`InFiber held(loader); ${BEGIN}`, `InFiber held(loader); ${END}`)}`,
    'a function that runs jobs in a fiber': `
      template <class F> void runIn(const char* name, F job) { std::thread([&] { ${inFiber('name', 'job();')} }).join(); }
      void load() { runIn(loader, [&] { ${BEGIN} }); runIn(loader, [&] { ${END} }); }`,
    'a fiber that the caller hands on': `void load() { ${inFiber('loader', BEGIN)}
      std::thread([&] { ${inFiber('loader', END)} }).join(); }`,
    'a coroutine that enters its fiber again': `Task load(Job& job) {
      ${inFiber('job.name', BEGIN)} co_await job.read(); ${inFiber('job.name', END)} }`,
    'a coroutine that keeps its token elsewhere': `Task load(Job& job) { ${inFiber('job.name', `${BEGIN} job.zone = zone;`)}
      co_await job.read(); ${inFiber('job.name', 'TracyCZoneEnd(job.zone);')} }`,
    'a coroutine whose scheduler enters the fiber': {
      'load.cpp': `Task load(Job& job) { ${BEGIN} co_await job.read(); ${END} }`,
      'scheduler.cpp': `void Scheduler::step(Job& job) { ${inFiber('job.name', 'job.handle.resume();')} }`,
    },
  }),
)('a CPU zone follows its fiber: %s', (_, files) => checkQuiet(files));

test.each(
  Object.entries({
    'two fibers': onTwoThreads(inFiber('"a"', BEGIN), inFiber('"b"', END), CROSSES),
    'two fibers that the file names': onTwoThreads(inFiber('loader', BEGIN), inFiber('mixer', END), CROSSES),
    'only the begin in a fiber': onTwoThreads(inFiber('loader', BEGIN), END, CROSSES),
    'only the end in a fiber': onTwoThreads(BEGIN, inFiber('loader', END), CROSSES),
    'an end after the fiber is left': onTwoThreads(
      inFiber('loader', BEGIN),
      inFiber('loader', '') + END,
      CROSSES,
    ),
    'a thread that is started from a fiber': `void load() { TracyFiberEnter(loader); ${BEGIN}
      std::thread([&] { ${END} }).join(); ${CROSSES}
      TracyFiberLeave; }`,
    'fibers in other code': `void mix() { ${inFiber('mixer', 'work();')} } ${onTwoThreads(BEGIN, END, CROSSES)}`,
    'a coroutine that does not enter its fiber again': `Task load(Job& job) { TracyFiberEnter(job.name); ${BEGIN}
      co_await job.read(); ${CROSSES}
      ${END} }`,
    'a GPU zone, which Tracy keeps by the real thread': `Task load(Job& job) {
      TracyFiberEnter(job.name); TracyVkZone(ctx, cmd, "load"); TracyFiberLeave;
      co_await job.read(); ${CROSSES}
      TracyFiberEnter(job.name); }`,
    'a range of another profiler': onTwoThreads(
      inFiber('loader', 'nvtxRangePushA("load");'),
      inFiber('loader', 'nvtxRangePop();'),
      CROSSES,
    ),
  }),
)('a zone still crosses threads with %s', (_, files) => checkQuiet(files));
