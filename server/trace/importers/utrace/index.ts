import { memoised } from '../../../collections';
import { CaptureError } from '../../model/capture-error';
import { grouped } from '../../model/grouped';
import type { TraceBuilder } from '../../model/trace-builder';
import type { Importer } from '../importer';
import { CaptureInput } from '../input';
import { Channels } from './channels';
import {
  at,
  hasMagic,
  type Header,
  payloadOf,
  readHeader,
  readPackets,
  statedLength,
  Stream,
} from './container';
import { Streams, ThreadStream } from './streams';

const UNTESTED =
  'The reader of .utrace files is untested: it has never read a file from Unreal Engine, only made-up ones. ' +
  'Check what matters against Unreal Insights.';

export const utrace: Importer = {
  name: 'Unreal trace',
  recognises: hasMagic,

  async read(input, builder) {
    const header = readHeader(await input.head());
    builder.format = `Unreal trace, protocol ${header.protocol}`;
    builder.notes.remarks.push(UNTESTED);
    const channels = new Channels(builder);
    const streams = new Streams(header.protocol, builder.budget, (event) => channels.take(event));

    // Types and names can stand behind their first use, so a quick first pass collects them.
    await readDefinitions(new CaptureInput(input.file, builder, () => undefined), header, streams, builder);
    const threads = await readThreads(input, header, streams);
    at('in its last events', () => threads.forEach((thread) => thread.drain()));
    for (const { id, isLost, unread } of threads.filter((thread) => thread.unread > 0)) {
      const { name } = channels.session.thread(id).thread;
      if (!isLost) builder.notes.cutShort ??= `in an event of ${name}`;
      else {
        builder.notes.remarks.push(
          `${name} has an event that is damaged or unknown, and is read only up to it.`,
        );
        builder.skip('bytes behind an unknown event', unread);
      }
    }
    at('in its GPU zones', () => channels.finish());
  },
};

async function readDefinitions(
  input: CaptureInput,
  header: Header,
  streams: Streams,
  builder: TraceBuilder,
): Promise<void> {
  const payloads = new Map<number, Buffer[]>([
    [Stream.declarations, []],
    [Stream.important, []],
  ]);
  let expandedBytes = 0;
  const cutAt = await readPackets(input.chunks(), header, (packet) => {
    builder.budget.check('expandedBytes', (expandedBytes += statedLength(packet)));
    if (!payloads.has(packet.stream)) return;
    const payload = payloadOf(packet);
    builder.budget.chargeObject();
    builder.budget.charge(payload.length);
    payloads.get(packet.stream)!.push(payload);
  });
  if (cutAt !== undefined) builder.notes.cutShort = `in the packet at byte ${grouped(cutAt)}`;

  const place = 'in its declarations and names';
  for (const [stream, parts] of payloads) {
    const skip = (): void => builder.skip('events of undeclared types');
    if (!at(place, () => streams.readRecords(Buffer.concat(parts), stream, skip)))
      builder.notes.cutShort ??= place;
  }
  if (streams.types.size === 0)
    throw new CaptureError('this Unreal trace is cut short: the file ends before its first event');
}

async function readThreads(input: CaptureInput, header: Header, streams: Streams): Promise<ThreadStream[]> {
  const threads = new Map<number, ThreadStream>();
  await readPackets(input.chunks(), header, (packet) => {
    const { stream } = packet;
    if (stream <= Stream.important || stream === Stream.sync) return;
    memoised(threads, stream, () => new ThreadStream(stream, streams)).add(payloadOf(packet));
  });
  return [...threads.values()];
}
