/** The numbers of the fields that are read, message by message. */

export const Packet = {
  ftrace: 1,
  processTree: 2,
  clockSnapshot: 6,
  timestamp: 8,
  sequence: 10,
  trackEvent: 11,
  interned: 12,
  flags: 13,
  stateCleared: 41,
  previousDropped: 42,
  process: 43,
  thread: 44,
  zlib: 50,
  gpuCounters: 52,
  renderStage: 53,
  clock: 58,
  defaults: 59,
  track: 60,
  gpuLog: 63,
  vulkanApi: 65,
  frameTimeline: 76,
  machine: 98,
  zstd: 133,
} as const;
/** A packet's other fields that describe the recording, and not the program. */
export const Bookkeeping = {
  user: 3,
  chromeEvents: 5,
  config: 33,
  ftraceStatistics: 34,
  statistics: 35,
  synchronisation: 36,
  system: 45,
  trigger: 46,
  packages: 47,
  chromeMetadata: 51,
  service: 69,
  extensions: 72,
  pid: 79,
  isFirst: 87,
  traceId: 89,
  provenance: 124,
} as const;
export const SequenceFlag = { stateCleared: 1, needsState: 2 } as const;
export const Defaults = { clock: 58, trackEvent: 11 } as const;

export const Interned = {
  categories: 1,
  eventNames: 2,
  annotationNames: 3,
  locations: 4,
  logBodies: 20,
  graphicsContexts: 23,
  gpuNames: 24,
  annotationStrings: 29,
  gpuCounters: 47,
  kernels: 1000,
  computeArgumentNames: 1001,
} as const;
export const InternedEntry = { id: 1, text: 2 } as const;
export const Location = { file: 2, function: 3, line: 4 } as const;

export const Snapshot = { clocks: 1, primary: 2 } as const;
export const SnapshotClock = { id: 1, timestamp: 2, isIncremental: 3, unitNs: 4 } as const;

export const TrackDescriptor = {
  uuid: 1,
  name: 2,
  process: 3,
  thread: 4,
  parent: 5,
  chromeProcess: 6,
  counter: 8,
  staticName: 10,
  atraceName: 13,
} as const;
export const Process = { pid: 1, commandLine: 2, name: 6 } as const;
export const Thread = { pid: 1, tid: 2, name: 5, referenceUs: 6 } as const;
export const ProcessTree = { processes: 1, threads: 2 } as const;
export const TreeProcess = { pid: 1, commandLine: 3 } as const;
export const TreeThread = { tid: 1, name: 2, pid: 3 } as const;
export const Counter = { builtinType: 1, unit: 3, multiplier: 4, isIncremental: 5 } as const;

export const TrackEvent = {
  deltaUs: 1,
  categoryIds: 3,
  annotations: 4,
  task: 5,
  legacy: 6,
  type: 9,
  nameId: 10,
  track: 11,
  extraValues: 12,
  absoluteUs: 16,
  log: 21,
  categories: 22,
  name: 23,
  value: 30,
  extraTracks: 31,
  location: 33,
  locationId: 34,
  oldFlows: 36,
  oldEndingFlows: 42,
  doubleValue: 44,
  extraDoubleTracks: 45,
  extraDoubleValues: 46,
  flows: 47,
  endingFlows: 48,
  gpuCorrelation: 3000,
} as const;
export const EventType = { begin: 1, end: 2, instant: 3, counter: 4 } as const;
export const Task = { postedFrom: 1 } as const;
export const Log = { bodyId: 2, priority: 3 } as const;
export const GpuCorrelation = { submittedEvents: 1 } as const;

export const Legacy = {
  nameId: 1,
  phase: 2,
  durationUs: 3,
  unscopedId: 6,
  scope: 7,
  bindId: 8,
  localId: 10,
  globalId: 11,
  bindToEnclosing: 12,
  flowDirection: 13,
  pid: 18,
  tid: 19,
} as const;

export const Annotation = {
  nameId: 1,
  bool: 2,
  unsigned: 3,
  signed: 4,
  double: 5,
  string: 6,
  pointer: 7,
  nested: 8,
  json: 9,
  name: 10,
  entries: 11,
  items: 12,
  stringId: 17,
} as const;
export const NestedValue = {
  keys: 2,
  values: 3,
  items: 4,
  signed: 5,
  double: 6,
  bool: 7,
  string: 8,
} as const;

export const RenderStage = {
  eventId: 1,
  duration: 2,
  queueIndex: 3,
  stageIndex: 4,
  context: 5,
  extraData: 6,
  specifications: 7,
  renderTarget: 8,
  renderPass: 9,
  submission: 10,
  gpu: 11,
  commandBuffer: 12,
  queueId: 13,
  stageId: 14,
  name: 17,
  kernelId: 19,
  nameId: 20,
  launch: 21,
} as const;
export const GraphicsContext = { pid: 2 } as const;
export const InternedKernel = { name: 2, demangledName: 3, architecture: 4, arguments: 5 } as const;
export const Launch = { grid: 1, workgroup: 2, arguments: 3 } as const;
export const Dimensions = { x: 1, y: 2, z: 3 } as const;
export const ComputeArgument = {
  nameId: 1,
  name: 2,
  signed: 3,
  unsigned: 4,
  double: 5,
  string: 6,
  stringId: 7,
} as const;
export const Specifications = { queues: 2, stages: 3 } as const;
export const NamedValue = { name: 1, value: 2 } as const;
export const VulkanApi = { objectName: 1, queueSubmit: 2 } as const;
export const ObjectName = { pid: 1, type: 3, handle: 4, name: 5 } as const;
export const QueueSubmit = { duration: 1, pid: 2, tid: 3, submission: 6 } as const;

export const GpuCounterEvent = { descriptor: 1, samples: 2, gpu: 3, descriptorId: 4 } as const;
export const InternedGpuCounters = { descriptor: 2, gpu: 3 } as const;
export const GpuCounterDescriptor = { specs: 1 } as const;
export const GpuCounterSpec = { id: 1, name: 2, numerators: 7, denominators: 8, direction: 11 } as const;
export const GpuCounterSample = { id: 1, value: 2, doubleValue: 3 } as const;
export const GpuLog = { severity: 1, tag: 2, text: 3 } as const;

export const FtraceBundle = {
  cpu: 1,
  events: 2,
  lostEvents: 3,
  compactSched: 4,
  clock: 5,
  ftraceTime: 6,
  bootTime: 7,
  lastRead: 9,
  previousEnd: 10,
} as const;
export const FtraceEvent = {
  timestamp: 1,
  tid: 2,
  print: 3,
  schedSwitch: 4,
  cpuFrequency: 11,
  schedWakeup: 17,
  schedWaking: 20,
  taskRename: 236,
  gpuFrequency: 332,
  gpuMemory: 340,
  kgslGpuFrequency: 509,
} as const;
export const Print = { text: 2 } as const;
export const SchedSwitch = { previousState: 4, nextName: 5, nextTid: 6 } as const;
export const SchedWaking = { tid: 2 } as const;
export const TaskRename = { tid: 1, name: 3 } as const;
export const CpuFrequency = { kHz: 1, cpu: 2 } as const;
export const GpuFrequency = { gpu: 1, kHz: 2 } as const;
export const KgslGpuFrequency = { mHz: 1, gpu: 2 } as const;
export const GpuMemory = { gpu: 1, pid: 2, bytes: 3 } as const;
export const CompactSched = {
  switchTimes: 1,
  previousStates: 2,
  nextTids: 3,
  names: 5,
  nextNames: 6,
  wakingTimes: 7,
  wakingTids: 8,
} as const;

export const FrameTimelineEvent = {
  expectedDisplay: 1,
  actualDisplay: 2,
  expectedSurface: 3,
  actualSurface: 4,
  end: 5,
} as const;
export const FrameEnd = { cookie: 1 } as const;
export const DisplayFrame = { cookie: 1, token: 2, pid: 3, present: 4, gpuComposition: 6, jank: 7 } as const;
export const SurfaceFrame = {
  cookie: 1,
  token: 2,
  displayToken: 3,
  pid: 4,
  layer: 5,
  present: 6,
  gpuComposition: 8,
  jank: 9,
  isBuffer: 11,
} as const;

export const Config = { dataSources: 2 } as const;
export const DataSource = { config: 1 } as const;
export const DataSourceConfig = { ftrace: 100 } as const;
export const FtraceConfig = { atraceApps: 3 } as const;
export const Statistics = { buffers: 1 } as const;
export const BufferStatistics = { chunksOverwritten: 3 } as const;
