import type { EventLog, Label } from '../../model/event-log';
import { NONE } from '../../model/trace';
import type { ChromeEvent } from './event';
import { WordMap } from './words';

type Place = Pick<Label, 'file' | 'line' | 'function'>;
type Labelled = Pick<ChromeEvent, 'file' | 'line' | 'location' | 'pythonStack'> & { label: number };

const UNNAMED = '(unnamed)';
const PYTHON_FRAME = /^(.+?\.py)\((\d+)\): (.+)$/;
const PYTHON_LIBRARY = /(^|[\\/])(site-packages|dist-packages|torch)[\\/]/;

/** Gives each event the label for its name and source location, in whichever way its producer writes that. */
export class Labels {
  private readonly byName = new WordMap<number>();
  /** A name nearly always comes from the same place as the time before. */
  private readonly lastByName = new WordMap<Labelled>();
  private readonly byNameAndPlace = new Map<string, Labelled>();

  constructor(
    private readonly event: ChromeEvent,
    private readonly log: EventLog,
  ) {}

  /** The label of the current event. */
  label(): number {
    const { name, hasRareFields } = this.event;
    if (hasRareFields) return this.labelWithPlace();
    return this.byName.get(name) ?? this.byName.set(name, this.lookUp().label);
  }

  private labelWithPlace(): number {
    const { name, file, line, location, pythonStack } = this.event;
    const last = this.lastByName.get(name);
    if (
      last?.file === file &&
      last.line === line &&
      last.location === location &&
      last.pythonStack === pythonStack
    )
      return last.label;
    return this.lastByName.set(name, this.lookUp()).label;
  }

  private lookUp(): Labelled {
    const { name: word, file, line, location, pythonStack } = this.event;
    const isPlaced = file !== NONE || location !== NONE || pythonStack !== NONE;
    const key = isPlaced ? `${word} ${file} ${line} ${location} ${pythonStack}` : `${word}`;
    let labelled = this.byNameAndPlace.get(key);
    if (!labelled) {
      const name = this.event.textOf(word) || UNNAMED;
      const label = this.log.label({ name, ...this.place(name) });
      this.byNameAndPlace.set(key, (labelled = { file, line, location, pythonStack, label }));
    }
    return labelled;
  }

  private place(name: string): Place | undefined {
    const { event } = this;
    const location = event.textOf(event.location);
    const [, path = location, lineInPath] = /^(.+):(\d+)$/.exec(location) ?? [];
    const line = lineNumber(lineInPath ?? event.textOf(event.line));
    // An argument `file` with no line is more often an asset that is being loaded than source code.
    const file = event.textOf(event.file) || (line && path);
    if (file) return { file, line, function: event.textOf(event.function) || undefined };
    return pythonPlace(name) ?? callerIn(event.textOf(event.pythonStack));
  }
}

function lineNumber(text: string): number | undefined {
  const line = Number(text);
  return Number.isSafeInteger(line) && line > 0 ? line : undefined;
}

function pythonPlace(frame: string): Place | undefined {
  const [, file, line, name] = PYTHON_FRAME.exec(frame) ?? [];
  return file === undefined ? undefined : { file, line: lineNumber(line!), function: name };
}

/** The innermost frame of the user's own code, or else the innermost. */
function callerIn(stack: string): Place | undefined {
  const places = stack.split(';').flatMap((frame) => pythonPlace(frame.trim()) ?? []);
  return places.find(({ file }) => !PYTHON_LIBRARY.test(file!)) ?? places[0];
}
