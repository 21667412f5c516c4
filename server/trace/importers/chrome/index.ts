import { usableCores } from '../../../threads';
import { CaptureError } from '../../model/capture-error';
import type { Budget } from '../../model/limits';
import type { Importer } from '../importer';
import { ChromeDocument, type Ending } from './document';
import { ChromeEvent } from './event';
import { readInThread } from './read-in-thread';
import { Recorder } from './recorder';

/** `traceEvents` may stand anywhere in its object, so any object or list of objects is worth a try. */
const JSON_START = /^\s*(\[[\s,]*(\{\s*["}]|\]|$)|\{\s*("[ !#-~]*"\s*:|\}))/;
const DAMAGED_START = /^\s*[[{][^]*"ph"\s*:/;
/** A smaller file is read before a thread would pay for its start. */
const THREAD_FROM_BYTES = 16 * 2 ** 20;

export const chrome: Importer = {
  name: 'Chrome JSON',
  recognises: (_head, text) => JSON_START.test(text) || DAMAGED_START.test(text),

  async read(input, builder) {
    builder.format = 'Chrome JSON';
    const event = new ChromeEvent();
    const recorder = new Recorder(event, builder);
    const read = input.file.size >= THREAD_FROM_BYTES && usableCores() > 1 ? readInThread : readHere;
    const ending = await read(input.lentUtf8(), event, builder.budget, () => recorder.record());
    for (const [what, count] of ending.passedOver) builder.skip(what, count);
    if (ending.cutShort) builder.notes.cutShort = ending.cutShort;
    if (ending.damage) builder.notes.damage = ending.damage;

    if (recorder.eventCount === 0) {
      if (ending.damage)
        throw new CaptureError(
          `this JSON is damaged at ${ending.damage.first}, and has no event of a Chrome JSON trace that can be read`,
        );
      const { cutShort } = builder.notes;
      throw new CaptureError(
        cutShort
          ? `this JSON ends ${cutShort}, before any event of a Chrome JSON trace`
          : 'this is JSON, but it has no events of a Chrome JSON trace (objects with "ph", in a list or in "traceEvents")',
      );
    }
    recorder.finish();
  },
};

async function readHere(
  chunks: AsyncIterable<Uint8Array>,
  event: ChromeEvent,
  budget: Budget,
  visit: () => void,
): Promise<Ending> {
  const document = new ChromeDocument(event, budget, visit);
  for await (const chunk of chunks) document.write(chunk);
  return document.end();
}
