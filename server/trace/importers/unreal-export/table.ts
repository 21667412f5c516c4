import { pipeline } from 'node:stream/promises';
import { CsvError, Parser } from 'csv-parse';
import { CaptureError } from '../../model/capture-error';
import type { CaptureInput } from '../input';
import { columnKey, type Header } from './header';
import { type Cells, RowError } from './row';

/** Room for a name and a path of the greatest length. It stops a stray quote from swallowing the file. */
const LONGEST_ROW_BYTES = 2 ** 20;
const LINE_ENDS = ['\r\n', '\n', '\r'];

const damaged = (line: number, cause: string): CaptureError =>
  new CaptureError(`this Unreal Insights export cannot be read at line ${line}: ${cause}`);

/** Hands each row over at once. `on_record` would too, but copies the parser's whole state for every row. */
class RowParser extends Parser {
  constructor(
    header: Header,
    private readonly onRow: (cells: Cells, line: number) => void,
  ) {
    super({
      delimiter: header.delimiter,
      record_delimiter: LINE_ENDS,
      from_line: header.line + 1,
      relax_column_count: true,
      relax_quotes: true,
      max_record_size: LONGEST_ROW_BYTES,
    });
  }

  override push(cells: Cells | null): boolean {
    if (cells === null) return super.push(null);
    try {
      if (!this.destroyed) this.onRow(cells, this.info.lines);
    } catch (error) {
      this.destroy(error as Error);
    }
    return true;
  }
}

/**
 * Streams the rows under the header to `take`, which must read all its cells before it keeps any.
 * Returns the place where the file ends, if that is in the middle of a row.
 */
export async function readRows(
  input: CaptureInput,
  header: Header,
  take: (cells: Cells) => void,
): Promise<string | undefined> {
  let lastLine = header.line;
  /** Damage, unless it turns out to be the stump of the last row. */
  let fault: CaptureError | undefined;
  const parser = new RowParser(header, (cells, line) => {
    if (fault) throw fault;
    lastLine = line;
    try {
      if (holdsData(cells, header)) take(cells);
    } catch (error) {
      if (!(error instanceof RowError)) throw error;
      fault = damaged(line, error.message);
    }
  });

  let lastCharacter = '';
  async function* bytes(): AsyncIterable<Uint8Array> {
    for await (const chunk of input.utf8()) {
      if (chunk.length > 0) lastCharacter = String.fromCharCode(chunk.at(-1)!);
      yield chunk;
    }
  }

  try {
    await pipeline(bytes(), parser);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (fault) throw fault;
    const isOpenQuote = error.code === 'CSV_QUOTE_NOT_CLOSED';
    fault = damaged(++lastLine, isOpenQuote ? 'a quote is never closed' : 'the row does not end');
    if (!isOpenQuote || parser.info.lines > lastLine) throw fault;
  }
  if (fault && LINE_ENDS.includes(lastCharacter)) throw fault;
  return fault && `in line ${lastLine}`;
}

/** Not so an empty row, or the header again where two exports were joined. */
function holdsData(cells: Cells, { width, columns }: Header): boolean {
  const filled = cells.findLastIndex((cell) => cell.trim() !== '') + 1;
  if (filled > width) throw new RowError(`it has ${filled} cells, but the header has ${width}`);
  const isTitle = (cell: string, position: number): boolean => columns.get(columnKey(cell)) === position;
  return filled > 0 && !(filled === width && cells.slice(0, width).every(isTitle));
}
