import type { EventLog, Label } from '../../model/event-log';
import { NONE } from '../../model/trace';
import type { ChromeEvent } from './event';

type Place = Pick<Label, 'file' | 'line' | 'function'>;

const UNNAMED = '(unnamed)';
const PYTHON_FRAME = /^(.+?\.py)\((\d+)\): (.+)$/;
const PYTHON_LIBRARY = /(^|[\\/])(site-packages|dist-packages|torch)[\\/]/;

/** Gives each event the label for its name and source location, in whichever way its producer writes that. */
export class Labels {
  private readonly byName = new Map<number, number>();
  private readonly byNameAndPlace = new Map<string, number>();

  constructor(
    private readonly event: ChromeEvent,
    private readonly log: EventLog,
  ) {}

  /** Of the current event. */
  label(): number {
    const { name, file, line, location, pythonStack } = this.event;
    if (file === NONE && location === NONE && pythonStack === NONE) return this.cached(this.byName, name);
    return this.cached(this.byNameAndPlace, `${name} ${file} ${line} ${location} ${pythonStack}`);
  }

  private cached<Key>(labels: Map<Key, number>, key: Key): number {
    let label = labels.get(key);
    if (label === undefined) {
      const name = this.event.textOf(this.event.name) || UNNAMED;
      labels.set(key, (label = this.log.label({ name, ...this.place(name) })));
    }
    return label;
  }

  private place(name: string): Place | undefined {
    const { event } = this;
    const location = event.textOf(event.location);
    const [, path = location, lineInPath] = /^(.+):(\d+)$/.exec(location) ?? [];
    const lineNumber = Number(lineInPath ?? event.textOf(event.line));
    const line = Number.isSafeInteger(lineNumber) && lineNumber > 0 ? lineNumber : undefined;
    // An argument `file` with no line is more often an asset that is being loaded than source code.
    const file = event.textOf(event.file) || (line && path);
    if (file) return { file, line, function: event.textOf(event.function) || undefined };
    return pythonPlace(name) ?? callerIn(event.textOf(event.pythonStack));
  }
}

function pythonPlace(frame: string): Place | undefined {
  const [, file, line, name] = PYTHON_FRAME.exec(frame) ?? [];
  return file === undefined ? undefined : { file, line: Number(line), function: name };
}

/** The innermost frame of the user's own code, or else the innermost. */
function callerIn(stack: string): Place | undefined {
  const places = stack.split(';').flatMap((frame) => pythonPlace(frame.trim()) ?? []);
  return places.find(({ file }) => !PYTHON_LIBRARY.test(file!)) ?? places[0];
}
