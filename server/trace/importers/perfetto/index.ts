/** Perfetto's protobuf traces, read packet by packet. */

import { CaptureError } from '../../model/capture-error';
import { grouped } from '../../model/grouped';
import type { Notes } from '../../model/trace';
import type { TraceBuilder } from '../../model/trace-builder';
import type { Importer } from '../importer';
import { CaptureInput } from '../input';
import { Expander } from './compression';
import { PacketSplitter } from './framing';
import { Malformed, Message } from './message';
import { PacketReader } from './packets';
import { Reading } from './reading';
import { isPerfetto } from './recognise';

export const perfetto: Importer = {
  name: 'Perfetto',
  recognises: isPerfetto,

  async read(input, builder) {
    builder.format = 'Perfetto';
    const reader = new PacketReader(new Reading(builder));
    const { budget } = builder;
    const expander = await Expander.create(budget);
    let isMeasured = false;
    const cutAt = await eachPacket(input.chunks(), (packet, length) => {
      const content = expander.expand(packet);
      if (!content) reader.read(packet);
      else if (isMeasured || !budget.isSuspect(length, content.length)) readCompressed(content, reader);
      else {
        isMeasured = true;
        return measure(input, builder).then(() => readCompressed(content, reader));
      }
      return undefined;
    });
    if (cutAt !== undefined) builder.notes.cutShort = `in the packet ${cutAt}`;
    reader.finish();
    const { zoneCount, plots, messages, strayEnds } = builder;
    if (zoneCount + plots.length + messages.length + strayEnds.length === 0)
      throw nothingToShow(builder.notes);
  },
};

/** Returns the place of the last packet, if the file ends in it. */
async function eachPacket(
  chunks: AsyncIterable<Uint8Array>,
  take: (packet: Message, length: number) => Promise<void> | undefined,
): Promise<string | undefined> {
  const splitter = new PacketSplitter();
  const place = (): string => `at byte ${grouped(splitter.position)}`;
  try {
    for await (const chunk of chunks)
      for (const bytes of splitter.split(chunk)) {
        // Waiting for every packet would take longer than reading it.
        const taking = take(Message.of(bytes), bytes.length);
        if (taking) await taking;
      }
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    throw new CaptureError(`this Perfetto capture is damaged: the packet ${place()} ${error.message}`);
  }
  return splitter.isWithinPacket ? place() : undefined;
}

/** Expanding is many times quicker than parsing, so this soon refuses a file that expands too far. */
async function measure({ file }: CaptureInput, builder: TraceBuilder): Promise<void> {
  const expander = await Expander.create(builder.budget);
  const input = new CaptureInput(file, builder, () => undefined);
  await eachPacket(input.chunks(), (packet) => void expander.expand(packet));
}

function readCompressed(content: Uint8Array, reader: PacketReader): void {
  const splitter = new PacketSplitter();
  for (const bytes of splitter.split(content)) reader.read(Message.of(bytes));
  if (splitter.isWithinPacket) throw new Malformed('holds only a part of a packet');
}

function nothingToShow({ cutShort, skipped }: Notes): CaptureError {
  const others = skipped.size > 0 ? ` (passed over: ${[...skipped.keys()].join(', ')})` : '';
  return new CaptureError(
    cutShort
      ? `this Perfetto capture is cut short before its first event: the file ends ${cutShort}`
      : `this Perfetto capture has no track events, ATrace slices, frames, GPU render stages or counters${others}. ` +
          'Record with the data sources track_event, gpu.renderstages or gpu.counters, ' +
          'or on Android with the ATrace categories gfx and view and your app in atrace_apps',
  );
}
