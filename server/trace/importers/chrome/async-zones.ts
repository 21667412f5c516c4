import type { Nanoseconds } from '../../../protocol/capture';
import type { EventLog, LoggedTrack } from '../../model/event-log';
import { AsyncLog, type Owner } from '../../model/async-log';
import { NONE } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import type { ChromeEvent } from './event';
import { Ids } from './ids';
import { CHROMIUM_DEVICE } from './producers';
import { trackProcess, type Threads } from './threads';

/**
 * Zones that belong to an id and not to a thread. Each process gets a track for each name of an outermost zone, so
 * that a thousand requests do not make a thousand tracks.
 */
export class AsyncZones {
  private readonly zones: AsyncLog;
  private readonly ids: Ids;
  private readonly tracks = new Map<string, LoggedTrack>();

  constructor(
    private readonly event: ChromeEvent,
    private readonly threads: Threads,
    private readonly log: EventLog,
    private readonly builder: TraceBuilder,
  ) {
    this.zones = new AsyncLog(log, builder);
    this.ids = new Ids(event, builder.budget);
  }

  /** Takes the current event. */
  begin(time: Nanoseconds, label: number, detail: number): void {
    this.zones.begin(this.owner(), time, label, detail);
  }

  /** Takes the current event. */
  end(time: Nanoseconds, detail: number): void {
    this.zones.end(this.owner(), time, detail);
  }

  finish(): void {
    const strayCount = this.zones.finish((outermost) => this.trackOf(outermost));
    this.builder.skip('async ends without a begin', strayCount);
  }

  private owner(): Owner {
    const { name, category, phase } = this.event;
    // The old phases do not nest: each name is an operation of its own.
    const isOld = phase === 'S' || phase === 'F';
    return {
      operation: this.ids.ofId(isOld ? name : NONE),
      process: this.threads.process().pid,
      name,
      category,
    };
  }

  private trackOf({ process, name: word, category }: Owner): LoggedTrack {
    const name = this.event.textOf(word) || 'Async';
    const kind = CHROMIUM_DEVICE.test(this.event.textOf(category)) ? 'gpu' : 'async';
    // Numbered names, as in "Request 17", share a track.
    const title = kind === 'gpu' ? 'GPU device' : name.replace(/[\s#:_-]+\d+$/, '') || name;
    const key = `${process} ${title}`;
    let track = this.tracks.get(key);
    if (!track) {
      const owner = trackProcess(this.threads.process(process));
      this.tracks.set(
        key,
        (track = this.log.addTrack({ name: title, kind, detail: owner.name, process: owner })),
      );
    }
    return track;
  }
}
