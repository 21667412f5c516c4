import { grouped } from '../model/grouped';
import { type Address, type EventReader, ProtocolError } from './event-reader';
import type { Query, QueryKind } from './queries';

/** This many queries fit a small socket buffer. Tracy's own server also waits for answers before it asks more. */
const MOST_UNANSWERED = 4096;
/** Far beyond a real program: Tracy itself stops at 32,767 source locations. */
const MOST_NAMES = 2 ** 20;

/** Events hold addresses in place of names. This finds those that are new, and keeps count of the answers. */
export class Names {
  answers = 0;

  private readonly seen: Record<Exclude<QueryKind, 'terminate'>, Set<Address>> = {
    string: new Set(),
    threadName: new Set(),
    sourceLocation: new Set(),
    plotName: new Set(),
    frameName: new Set(),
    fiberName: new Set(),
  };
  private count = 0;
  private readonly unasked: Query[] = [];
  private unanswered = 0;

  get areComplete(): boolean {
    return this.unanswered === 0 && this.unasked.length === 0;
  }

  /** The queries that may be sent now. */
  takeQueries(): Query[] {
    const queries = this.unasked.splice(0, MOST_UNANSWERED - this.unanswered);
    this.unanswered += queries.length;
    return queries;
  }

  /** Whether the event answers a query. */
  noteAnswer(event: EventReader): boolean {
    switch (event.kind) {
      case 'SourceLocation':
        // Its name, function and file.
        for (const offset of [0, 8, 16]) this.need('string', event.address(offset));
        break;
      case 'StringData':
      case 'ThreadName':
      case 'PlotName':
      case 'FrameName':
      case 'FiberName':
        break;
      default:
        return false;
    }
    if (this.unanswered === 0) throw new ProtocolError('an answer came that was not asked for');
    this.unanswered--;
    this.answers++;
    return true;
  }

  /** A client reads whatever address it is asked for, so a wrong offset here would crash the program. */
  noteAddresses(event: EventReader): void {
    switch (event.kind) {
      case 'ZoneBegin':
      case 'ZoneBegin16':
      case 'ZoneBegin32':
      case 'ZoneBeginCallstack':
      case 'ZoneBeginCallstack16':
      case 'ZoneBeginCallstack32':
        this.need('sourceLocation', event.address(event.fieldBytes - 8));
        break;
      case 'GpuZoneBegin':
      case 'GpuZoneBeginCallstack':
      case 'GpuZoneBeginSerial':
      case 'GpuZoneBeginCallstackSerial':
        this.need('sourceLocation', event.address(15));
        this.need('threadName', event.u32(8));
        break;
      case 'GpuZoneBeginAllocSrcLoc':
      case 'GpuZoneBeginAllocSrcLocCallstack':
      case 'GpuZoneBeginAllocSrcLocSerial':
      case 'GpuZoneBeginAllocSrcLocCallstackSerial':
      case 'GpuZoneEnd':
      case 'GpuZoneEndSerial':
        this.need('threadName', event.u32(8));
        break;
      case 'GpuNewContext':
        this.need('threadName', event.u32(16));
        break;
      case 'ThreadContext':
      case 'LockWait':
      case 'LockObtain':
      case 'LockSharedWait':
      case 'LockSharedObtain':
        this.need('threadName', event.u32(0));
        break;
      case 'LockAnnounce':
        this.need('sourceLocation', event.address(12));
        break;
      case 'LockMark':
        this.need('sourceLocation', event.address(8));
        break;
      case 'FrameMarkMsg':
      case 'FrameMarkMsgStart':
      case 'FrameMarkMsgEnd':
        this.need('frameName', event.address(8));
        break;
      case 'PlotDataInt':
      case 'PlotDataFloat':
      case 'PlotDataDouble':
      case 'PlotConfig':
        this.need('plotName', event.address(0));
        break;
      case 'MessageLiteral':
      case 'MessageLiteralColor':
      case 'MessageLiteralCallstack':
      case 'MessageLiteralColorCallstack':
        this.need('string', event.literalAddress());
        break;
      case 'FiberEnter':
        this.need('fiberName', event.address(8));
        this.need('threadName', event.u32(16));
        break;
      case 'MemNamePayload':
        this.need('string', event.address(0));
        break;
      case 'CrashReport':
        this.need('string', event.address(8));
        break;
      case 'SysPowerReport':
        this.need('string', event.address(16));
        break;
      default:
    }
  }

  private need(kind: keyof Names['seen'], address: Address): void {
    const seen = this.seen[kind];
    if (address === 0 || seen.has(address)) return;
    if (++this.count > MOST_NAMES) throw new ProtocolError(`it has over ${grouped(MOST_NAMES)} names`);
    seen.add(address);
    this.unasked.push({ kind, address });
  }
}
