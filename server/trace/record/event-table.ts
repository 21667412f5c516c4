/**
 * The events of Tracy's wire protocol, under Tracy's names. An event is a type byte, fixed fields, and for
 * some a payload with its length in front.
 */

interface Shape {
  /** The bytes of its fields, or those from each protocol on. */
  bytes: number | Record<number, number>;
  /** The first protocol that has it. */
  since?: number;
  /** The bytes of its payload's length. */
  lengthBytes?: 1 | 2 | 4;
}

const fields = (bytes: Shape['bytes'], since?: number): Shape => ({ bytes, since });
/** An address in the program, then what is found there. */
const transfer = (lengthBytes: 2 | 4 = 2): Shape => ({ bytes: 8, lengthBytes });

/** Tracy has only ever inserted types, so a type's number is its place among those of its protocol. */
const SHAPES = {
  ZoneText: fields(0),
  ZoneName: fields(0),
  Message: fields({ 64: 8, 82: 9 }),
  MessageColor: fields({ 64: 11, 82: 12 }),
  MessageCallstack: fields({ 64: 8, 82: 9 }),
  MessageColorCallstack: fields({ 64: 11, 82: 12 }),
  MessageAppInfo: fields(8),
  ZoneBeginAllocSrcLoc: fields(8),
  ZoneBeginAllocSrcLocCallstack: fields(8),
  CallstackSerial: fields(0),
  Callstack: fields(0),
  CallstackAlloc: fields(0),
  CallstackSample: fields(12),
  CallstackSample32: fields(8, 82),
  CallstackSample16: fields(6, 82),
  CallstackSampleContextSwitch: fields(12),
  CallstackSampleContextSwitch32: fields(8, 82),
  CallstackSampleContextSwitch16: fields(6, 82),
  FrameImage: fields(9),
  ZoneBegin: fields(16),
  ZoneBegin32: fields(12, 82),
  ZoneBegin16: fields(10, 82),
  ZoneBeginCallstack: fields(16),
  ZoneBeginCallstack32: fields(12, 82),
  ZoneBeginCallstack16: fields(10, 82),
  ZoneEnd: fields(8),
  ZoneEnd32: fields(4, 82),
  ZoneEnd16: fields(2, 82),
  LockWait: fields(16),
  LockObtain: fields(16),
  LockRelease: fields(12),
  LockSharedWait: fields(16),
  LockSharedObtain: fields(16),
  LockSharedRelease: fields(16),
  LockName: fields(4),
  MemAlloc: fields(26),
  MemAllocNamed: fields(26),
  MemFree: fields(20),
  MemFreeNamed: fields(20),
  MemAllocCallstack: fields(26),
  MemAllocCallstackNamed: fields(26),
  MemFreeCallstack: fields(20),
  MemFreeCallstackNamed: fields(20),
  MemDiscard: fields(20, 74),
  MemDiscardCallstack: fields(20, 74),
  GpuZoneBegin: fields(23),
  GpuZoneBeginCallstack: fields(23),
  GpuZoneBeginAllocSrcLoc: fields(15),
  GpuZoneBeginAllocSrcLocCallstack: fields(15),
  GpuZoneEnd: fields(15),
  GpuZoneBeginSerial: fields(23),
  GpuZoneBeginCallstackSerial: fields(23),
  GpuZoneBeginAllocSrcLocSerial: fields(15),
  GpuZoneBeginAllocSrcLocCallstackSerial: fields(15),
  GpuZoneEndSerial: fields(15),
  PlotDataInt: fields(24),
  PlotDataFloat: fields(20),
  PlotDataDouble: fields(24),
  ContextSwitch: fields({ 64: 19, 74: 22 }),
  ThreadWakeup: fields({ 64: 12, 74: 15 }),
  GpuTime: fields(11),
  GpuContextName: fields(1),
  GpuAnnotationName: fields(9, 76),
  CallstackFrameSize: fields(9),
  SymbolInformation: fields(12),
  ExternalNameMetadata: fields(0),
  SymbolCodeMetadata: fields(0),
  SourceCodeMetadata: fields(0),
  FiberEnter: fields({ 64: 20, 69: 24 }),
  FiberLeave: fields(12),
  SectionEnter: fields(14, 82),
  SectionLeave: fields(12, 82),
  SectionSetup: fields(2, 82),
  Terminate: fields(0),
  KeepAlive: fields(0),
  ThreadContext: fields(4),
  GpuCalibration: fields(25),
  GpuTimeSync: fields(17, 66),
  Crash: fields(0),
  CrashReport: fields(16),
  ZoneValidation: fields(4),
  ZoneColor: fields(3),
  ZoneValue: fields(8),
  FrameMarkMsg: fields(16),
  FrameMarkMsgStart: fields(16),
  FrameMarkMsgEnd: fields(16),
  FrameVsync: fields(12),
  SourceLocation: fields(31),
  LockAnnounce: fields(21),
  LockTerminate: fields(12),
  LockMark: fields(16),
  MessageLiteral: fields(16),
  MessageLiteralColor: fields(19),
  MessageLiteralCallstack: fields(16),
  MessageLiteralColorCallstack: fields(19),
  GpuNewContext: fields(27),
  CallstackFrame: fields(16),
  SysTimeReport: fields(12),
  SysPowerReport: fields(24),
  TidToPid: fields(16),
  HwSampleCpuCycle: fields(16),
  HwSampleInstructionRetired: fields(16),
  HwSampleCacheReference: fields(16),
  HwSampleCacheMiss: fields(16),
  HwSampleBranchRetired: fields(16),
  HwSampleBranchMiss: fields(16),
  PlotConfig: fields(15),
  ParamSetup: fields(17),
  AckServerQueryNoop: fields(0),
  AckSourceCodeNotAvailable: fields(4),
  AckSymbolCodeNotAvailable: fields(0),
  CpuTopology: fields({ 64: 12, 69: 16 }),
  SingleStringData: { bytes: 0, lengthBytes: 2 },
  SecondStringData: { bytes: 0, lengthBytes: 2 },
  SingleStringData8: { bytes: 0, lengthBytes: 1, since: 82 },
  SecondStringData8: { bytes: 0, lengthBytes: 1, since: 82 },
  MemNamePayload: fields(8),
  ThreadGroupHint: fields(8, 69),
  GpuZoneAnnotation: fields(23, 76),
  StringData: transfer(),
  ThreadName: transfer(),
  PlotName: transfer(),
  SourceLocationPayload: transfer(),
  CallstackPayload: transfer(),
  CallstackAllocPayload: transfer(),
  FrameName: transfer(),
  FrameImageData: transfer(4),
  ExternalName: transfer(),
  ExternalThreadName: transfer(),
  SymbolCode: transfer(4),
  SourceCode: transfer(4),
  FiberName: transfer(),
} satisfies Record<string, Shape>;

export type EventKind = keyof typeof SHAPES;

export interface EventType {
  kind: EventKind;
  fieldBytes: number;
  beginsZone: boolean;
  /** 0 for an event with no payload. */
  lengthBytes: number;
  /** What the sender took off the payload's length. */
  lengthBias: number;
}

/** A protocol's events, each at the index of its type byte. */
export function eventTypes(protocol: number): EventType[] {
  return (Object.entries(SHAPES) as [EventKind, Shape][])
    .filter(([, { since = 0 }]) => since <= protocol)
    .map(([kind, { bytes, lengthBytes = 0 }]) => ({
      kind,
      fieldBytes:
        typeof bytes === 'number'
          ? bytes
          : Object.entries(bytes).findLast(([since]) => +since <= protocol)![1],
      beginsZone: kind.includes('ZoneBegin'),
      lengthBytes,
      // Where short strings have events of their own, the long ones count from 256.
      lengthBias: protocol >= 82 && (kind === 'SingleStringData' || kind === 'SecondStringData') ? 256 : 0,
    }));
}
