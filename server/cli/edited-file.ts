import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { applyEdits, type Edit } from '../source/rules/fixes/fix';
import { sourceIn } from '../source/workspace/files';
import { shown } from './check-output';
import { writeWhole } from './write-whole';

const NOT_ASCII = /[^\0-\x7f]/;
const CHANGED = 'it changed while it was being checked';

/** A source file that is edited as bytes, so that all outside the edits stays as it is, in any encoding. */
export class EditedFile {
  private readonly original: Buffer;
  private bytes: Buffer;

  /** Throws the reason if the file is not ours to replace. `text` is the file as it was checked. */
  constructor(
    private readonly path: string,
    public text: string,
  ) {
    const { mode, nlink } = statSync(path);
    // Perforce keeps a file read-only until it is checked out, and neither a rename nor root would mind that.
    if (!(mode & constants.S_IWUSR)) throw new Error('it is read-only');
    accessSync(path, constants.W_OK);
    if (nlink > 1) throw new Error('it has other hard links, which would keep the old text');
    this.bytes = this.original = readFileSync(path);
    if (sourceIn(this.bytes) !== text) throw new Error(CHANGED);
  }

  /** Throws the reason, and changes nothing, if the file's encoding cannot take the edits. */
  apply(edits: Edit[]): void {
    const text = applyEdits(this.text, edits);
    const raw = this.bytes.toString('latin1');
    const endsLinesWithReturn = raw.includes('\r') && !raw.includes('\n');
    const rawEdits = edits.map((edit) => ({
      start: this.byteOffset(edit.start),
      end: this.byteOffset(edit.end),
      text: this.encoded(endsLinesWithReturn ? edit.text.replaceAll('\n', '\r') : edit.text).toString(
        'latin1',
      ),
    }));
    const bytes = Buffer.from(applyEdits(raw, rawEdits), 'latin1');
    if (edits.some((edit) => edit.text.includes('\ufffd')) || sourceIn(bytes) !== text)
      throw new Error('the fix would rewrite text that is not UTF-8');
    [this.bytes, this.text] = [bytes, text];
  }

  async save(): Promise<void> {
    if (!readFileSync(this.path).equals(this.original)) throw new Error(CHANGED);
    await writeWhole(shown(this.path), [this.bytes]);
  }

  private encoded(text: string): Buffer {
    const encoding = getBOMEncoding(this.bytes);
    if (!encoding?.startsWith('utf-16')) return Buffer.from(text);
    const units = Buffer.from(text, 'utf16le');
    return encoding === 'utf-16be' ? units.swap16() : units;
  }

  /** Bytes that are not UTF-8 have lost their length in the text, but each ASCII character is still one such byte. */
  private byteOffset(offset: number): number {
    const encoding = getBOMEncoding(this.bytes);
    if (encoding?.startsWith('utf-16')) return 2 + 2 * offset;
    let at = encoding ? 3 : 0;
    for (let index = 0; index < offset; index++) {
      if (NOT_ASCII.test(this.text[index]!)) while (this.bytes[at]! > 0x7f) at++;
      else at++;
    }
    return at;
  }
}
