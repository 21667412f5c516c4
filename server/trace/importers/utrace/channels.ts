/** Hands each event to the channel that understands it. */

import type { TraceBuilder } from '../../model/trace-builder';
import { CpuChannel } from './cpu';
import { type Event, MissingField } from './event';
import { LegacyGpuChannel } from './gpu-legacy';
import { QueueGpuChannel } from './gpu-queues';
import { Labels } from './labels';
import { Marks } from './marks';
import { Session } from './session';

/** They describe the trace itself, so nothing is lost with them. */
const BOOKKEEPING = /^(\$Trace\.|GpuProfiler\.Init$)/;

export class Channels {
  readonly session: Session;
  private readonly channels;
  private readonly handlers: Map<string, (event: Event) => void>;

  constructor(private readonly builder: TraceBuilder) {
    const session = (this.session = new Session(builder));
    const labels = new Labels(builder);
    // Game frames are the main set, and so are finished before those of the GPU.
    this.channels = [
      new CpuChannel(session, labels),
      new Marks(session),
      new LegacyGpuChannel(session),
      new QueueGpuChannel(session, labels),
    ];
    this.handlers = new Map([session, ...this.channels].flatMap(({ handlers }) => Object.entries(handlers)));
  }

  take(event: Event): void {
    const { name } = event.type;
    const handler = this.handlers.get(name);
    try {
      if (handler) handler(event);
      else if (!BOOKKEEPING.test(name)) this.builder.skip('events of other kinds');
    } catch (error) {
      if (!(error instanceof MissingField)) throw error;
      this.builder.notes.remarks.push(`Its ${name} events have no ${error.message}, and were passed over.`);
      this.handlers.delete(name);
      this.take(event);
    }
  }

  finish(): void {
    for (const channel of this.channels) channel.finish();
  }
}
