import { CaptureError } from '../../model/capture-error';
import type { Importer } from '../importer';
import { ChromeDocument } from './document';
import { ChromeEvent } from './event';
import { JsonCursor } from './json-cursor';
import { Recorder } from './recorder';

/** `traceEvents` may stand anywhere in its object, so any object or list of objects is worth a try. */
const JSON_START = /^\s*(\[[\s,]*(\{\s*["}]|\]|$)|\{\s*("[ !#-~]*"\s*:|\}))/;
/** An object that has a phase before any list opens is itself an event. */
const EVENT_START = /^\s*\{[^[]*"ph"\s*:/;

export const chrome: Importer = {
  name: 'Chrome JSON',
  recognises: (_head, text) => JSON_START.test(text),

  async read(input, builder) {
    builder.format = 'Chrome JSON';
    const cursor = new JsonCursor();
    const event = new ChromeEvent(cursor, builder.budget);
    const recorder = new Recorder(event, builder);
    const document = new ChromeDocument(cursor, builder, () => {
      event.read();
      recorder.record();
    });
    await document.read(input.utf8(), EVENT_START.test(await input.headText()));

    if (recorder.eventCount === 0) {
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
