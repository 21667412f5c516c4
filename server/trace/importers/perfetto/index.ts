/** Perfetto's protobuf traces, read packet by packet. */

import { CaptureError } from '../../model/capture-error';
import type { Importer } from '../importer';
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
    const reading = new Reading(builder);
    const reader = new PacketReader(reading);
    const expander = await Expander.create(builder.budget);
    const splitter = new PacketSplitter();
    const place = (): string => `at byte ${splitter.position.toLocaleString('en-US')}`;
    try {
      for await (const chunk of input.chunks())
        for (const bytes of splitter.split(chunk)) {
          const packet = Message.of(bytes);
          const content = expander.expand(packet);
          if (content) readCompressed(content, reader);
          else reader.read(packet);
        }
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      throw new CaptureError(`this Perfetto capture is damaged: the packet ${place()} ${error.message}`);
    }
    if (splitter.isWithinPacket) builder.notes.cutShort = `in the packet ${place()}`;
    reading.finish();
    if (!reading.clocks.hasTimes) throw nothingToShow(builder.notes.cutShort);
  },
};

function readCompressed(content: Iterable<Uint8Array>, reader: PacketReader): void {
  const splitter = new PacketSplitter();
  for (const piece of content) for (const bytes of splitter.split(piece)) reader.read(Message.of(bytes));
  if (splitter.isWithinPacket) throw new Malformed('holds only a part of a packet');
}

function nothingToShow(cutShort: string | undefined): CaptureError {
  return new CaptureError(
    cutShort
      ? `this Perfetto capture is cut short before its first event: the file ends ${cutShort}`
      : 'this Perfetto capture has no track events, GPU render stages or GPU counters. ' +
          'Record with the data sources track_event, gpu.renderstages or gpu.counters',
  );
}
