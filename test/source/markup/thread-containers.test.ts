import { test } from 'vitest';
import { checkQuiet } from '../../check-source';

const JOB = '[&] { nvtxRangePop(); }';
const around = (code, expectation = '') => `using Crew = std::vector<std::jthread>;
  static std::vector<std::thread> everyone;
  struct Loader { std::deque<std::jthread> m_running; };
  void Loader::load(std::vector<std::thread>& given) { nvtxRangePushA("z");
    ${code.replace('JOB', JOB)}; ${expectation}
  }`;

test.each([
  'std::vector<std::thread> workers; workers.emplace_back(JOB)',
  'std::vector<std::thread> v; v.emplace_back(JOB)',
  'std::vector<std::jthread> pool; for (int i = 0; i < 1; i++) pool.emplace_back(JOB, i)',
  'std::list<boost::thread> all; all.emplace_front(JOB)',
  'std::map<int, std::thread> byId; byId.try_emplace(1, JOB)',
  'std::optional<std::jthread> one; one.emplace(JOB)',
  'std::vector<std::thread> v; auto job = JOB; v.emplace_back(job)',
  'std::vector<std::thread> v; auto job = JOB; v.emplace_back(std::move(job))',
  'std::vector<std::thread> v; v.push_back(std::thread(JOB))',
  'std::vector<std::future<void>> v; v.emplace_back(std::async(JOB))',
  'auto one = std::make_unique<std::thread>(JOB)',
  'boost::thread_group group; group.create_thread(JOB)',
  'auto v = std::vector<std::thread>{}; v.emplace_back(JOB)',
  'Crew v; v.emplace_back(JOB)',
  'everyone.emplace_back(JOB)',
  'given.emplace_back(JOB)',
  'm_running.emplace_back(JOB)',
  'auto& all = m_running; all.emplace_back(JOB)',
  'g_threads.emplace_back(JOB)',
])('%s starts a thread', (code) => checkQuiet(around(code, '// expect: cross-thread-zone')));

test.each([
  'std::vector<std::function<void()>> steps; steps.emplace_back(JOB)',
  'std::vector<std::function<void()>> workers; workers.emplace_back(JOB)',
  'std::deque<Callback> mainThreadQueue; mainThreadQueue.emplace_back(JOB)',
  'std::map<std::thread::id, Callback> byId; byId.emplace(id, JOB)',
])('%s starts none', (code) => checkQuiet(around(code)));

test('a function that is given by name', () =>
  checkQuiet(`void Loader::finish() { work();
      nvtxRangePop(); } // expect: cross-thread-zone
    void Loader::load() { std::vector<std::thread> v; nvtxRangePushA("z"); v.emplace_back(&Loader::finish, this); }`));

test("a member's initialiser", () =>
  checkQuiet(`struct Loader { std::thread first; std::thread second;
    Loader() : first([] { nvtxRangePushA("z"); }),
      second(${JOB}) {} // expect: cross-thread-zone
  };`));
