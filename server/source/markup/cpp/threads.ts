import { CONTAINER } from '../control';
import type { ThreadBoundary } from '../dialect';

const SUBMIT = [
  '(?:[rR]un|[sS]ubmit|[eE]nqueue|[eE]xecute|[sS]chedule|[sS]pawn|[lL]aunch|[kK]ick|[pP]ost|[pP]ush|[aA]dd|[qQ]ueue|[cC]reate|[dD]etach)',
  '(?:_?(?:[tT]ask|[jJ]ob|[wW]ork)s?)?',
].join('');
const POOL = /job|pool|task|executor|scheduler|workers|arena|flow|^(?:tbb|tf|tg|js)$/i;

const ASIO = /(?:^|::)asio$/;

const EMPLACE = 'emplace(?:_back|_front)?|try_emplace';

/** The first that matches holds. */
export const THREAD_BOUNDARIES: ThreadBoundary[] = [
  { names: 'ENQUEUE_RENDER_COMMAND|EnqueueLambda', serial: 'call' },
  { names: 'dispatch_async(?:_f)?', argument: [0, /main|serial/i], serial: 'argument' },
  { names: 'AddTaskSetToPipe' },
  { names: 'LambdaPinnedTask', serial: 'argument' },
  { names: 'AsyncTask', argument: [0, /(?:Game|Render(?:ing)?|RHI)Thread/], serial: 'argument' },
  { names: SUBMIT, on: /(?:thread|worker)_?$/i, serial: 'receiver' },
  { names: 'post|defer', on: ASIO, argument: [0, /pool/i] },
  // Any other context of asio's is most often run by one thread.
  { names: 'post|defer', on: ASIO, argumentCount: [2, 2], serial: 'argument' },

  {
    names: '#pragma omp|dispatch_apply(?:_f)?|\\w*[pP]arallel_?(?:[fF]or|[iI]nvoke|[rR]educe)\\w*',
    parallel: true,
  },
  { names: 'for_each(?:_n)?|transform', argument: [0, /execution::par/], parallel: true },
  {
    names: '[dD]ispatch|for_each(?:_index|_by_index)?|(?:submit|detach)_(?:loop|blocks)',
    on: POOL,
    parallel: true,
  },
  { names: 'add_(?:native_|template_)?group_task|TaskSet', parallel: true },
  {
    names: '(?:blockingM|m)ap(?:ped(?:Reduced)?)?|(?:blockingF|f)ilter(?:ed(?:Reduced)?)?',
    on: /^QtConcurrent$/,
    parallel: true,
  },

  { names: 'j?thread|Thread|(?:silent_)?(?:dependent_)?async|packaged_task' },
  { names: EMPLACE, on: /<thread>$/ },
  // If the container is declared to hold something other than threads, its name is no evidence.
  { names: EMPLACE, on: /thread|worker|flow|^tf$/i, notOn: CONTAINER },
  { names: 'create_thread|pthread_create|thrd_create|CreateThread|_beginthread(?:ex)?|SDL_CreateThread' },
  {
    names:
      'dispatch_(?:async|group_async|group_notify|after|barrier_async)(?:_f)?|addOperationWithBlock|detachNewThreadWithBlock',
  },
  { names: 'add(?:Completed|Scheduled|Presented)Handler|clSetEventCallback' },
  { names: '(?:cuda|cu|hip)(?:LaunchHostFunc|StreamAddCallback)' },
  { names: 'TrySubmitThreadpoolCallback|CreateThreadpoolWork|QueueUserWorkItem' },
  { names: 'EnqueueAsyncWork|obs_queue_task|add_(?:native_|template_)?task|AsyncTask|Async|AddPass' },
  { names: 'run', on: /^QtConcurrent$/ },
  { names: 'start|tryStart', on: /threadpool/i },
  { names: 'schedule|blocking_call', on: /^marl$/ },
  { names: 'create_task', on: /^[cC]oncurrency$/ },
  { names: SUBMIT, on: POOL },
  {
    names:
      '(?:[sS]ubmit|[eE]nqueue|[sS]chedule|[sS]pawn|[lL]aunch|[kK]ick|[aA]dd|[qQ]ueue|[eE]mplace|[dD]ispatch)_?(?:[tT]ask|[jJ]ob)s?|CreateJobFunction',
  },
];
