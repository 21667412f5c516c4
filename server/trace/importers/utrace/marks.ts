/** Game frames, rendering frames and bookmarks. Any thread may write them, so they are sorted at the end. */

import { win32 } from 'node:path';
import { inOrderOf, type TableBuilder } from '../../model/table';
import { FRAMES, Severity, type StringId } from '../../model/trace';
import type { Event, Handlers } from './event';
import type { Session } from './session';

/** By `FrameType`. */
const FRAME_SETS = ['Game Frames', 'Rendering Frames'];
const FRAME_EDGES = { time: Float64Array, type: Uint32Array, begins: Uint8Array };
const BOOKMARKS = { time: Float64Array, text: Uint32Array, thread: Int32Array };

export class Marks {
  private readonly edges: TableBuilder<typeof FRAME_EDGES>;
  private readonly bookmarks: TableBuilder<typeof BOOKMARKS>;
  private readonly bookmarkTexts = new Map<bigint, StringId>();

  constructor(private readonly session: Session) {
    this.edges = session.builder.table(FRAME_EDGES);
    this.bookmarks = session.builder.table(BOOKMARKS);
  }

  readonly handlers: Handlers = {
    'Misc.BeginFrame': (event) => this.addEdge(event, true),
    'Misc.EndFrame': (event) => this.addEdge(event, false),
    'Misc.BookmarkSpec': (event) => {
      const file = win32.basename(event.text('FileName'));
      const text = event.text('FormatString') + (file && ` (${file}:${event.number('Line')})`);
      this.bookmarkTexts.set(event.bigint('BookmarkPoint'), this.session.builder.addString(text));
    },
    'Misc.Bookmark': (event) => {
      const { builder, clock } = this.session;
      const time = clock.ofCycle(event.bigint('Cycle'));
      const text = this.bookmarkTexts.get(event.bigint('BookmarkPoint')) ?? builder.addString('Bookmark');
      if (builder.strings[text]!.includes('%')) builder.skip('arguments of bookmarks');
      this.bookmarks.push({ time, text, thread: this.session.thread(event.thread).index });
    },
  };

  finish(): void {
    FRAME_SETS.forEach((name, type) => this.addFrameSet(name, type));
    const { time, text, thread } = this.bookmarks.finish();
    for (const row of inOrderOf(time))
      this.session.builder.messages.push({
        time: time[row]!,
        text: text[row]!,
        thread: thread[row]!,
        severity: Severity.info,
        color: 0,
        fromProfiler: 0,
      });
  }

  private addEdge(event: Event, begins: boolean): void {
    const time = this.session.clock.ofCycle(event.bigint('Cycle'));
    this.edges.push({ time, type: event.number('FrameType'), begins: Number(begins) });
    this.session.noteTime(time);
  }

  private addFrameSet(name: string, frameType: number): void {
    const { builder } = this.session;
    const { time, type, begins } = this.edges.finish();
    const frames = builder.table(FRAMES);
    let start: number | undefined;
    for (const row of inOrderOf(time)) {
      if (type[row] !== frameType) continue;
      if (start !== undefined) frames.push({ start, end: time[row]!, partial: begins[row]! });
      start = begins[row] ? time[row] : undefined;
    }
    if (start !== undefined) frames.push({ start, end: builder.recordedUntilNs, partial: 1 });
    if (frames.length > 0) builder.frameSets.push({ name, firstNumber: 0, frames: frames.finish() });
  }
}
