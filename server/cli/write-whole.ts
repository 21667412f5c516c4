import { randomUUID } from 'node:crypto';
import { rmSync, type Stats } from 'node:fs';
import { open, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { realPath } from '../source/workspace/paths';
import { reasonOf } from '../trace/record/reason';

const CHUNK_LENGTH = 2 ** 18;
const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export type Content = Iterable<string | Uint8Array>;

/** Whether two paths lead to one file, by whatever links and spellings. */
export async function isSameFile(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all(
    [first, second].map((path) => stat(path, { bigint: true }).catch(() => null)),
  );
  if (!a || !b) return false;
  // Some network and virtual drives give every file the number 0.
  return a.ino === 0n ? realPath(first) === realPath(second) : a.dev === b.dev && a.ino === b.ino;
}

/** Writes beside the file and then renames, so that a failure leaves what was there. A link is written through. */
export async function writeWhole(path: string, content: Content): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => null);
  if (existing && !existing.isFile()) throw new Error(`${path}: cannot write it: it is not a plain file`);

  const draft = join(dirname(target), `.gpu-zones-${randomUUID()}.tmp`);
  const onInterrupt = (signal: NodeJS.Signals): void => {
    rmSync(draft, { force: true });
    process.kill(process.pid, signal);
  };
  for (const signal of INTERRUPTS) process.once(signal, onInterrupt);
  try {
    await writeDraft(draft, content, existing);
    await rename(draft, target).catch(discarding(draft));
  } catch (error) {
    throw new Error(`${path}: cannot write it: ${reasonOf(error)}`, { cause: error });
  } finally {
    for (const signal of INTERRUPTS) process.off(signal, onInterrupt);
  }
}

async function writeDraft(draft: string, content: Content, existing: Stats | null): Promise<void> {
  const file = await open(draft, 'wx', existing?.mode);
  await writeFile(file, content)
    .then(async () => {
      if (!existing) return;
      // The umask has narrowed the mode. Only root may give a file away, and some disks have no modes.
      await file.chown(existing.uid, existing.gid).catch(() => undefined);
      await file.chmod(existing.mode).catch(() => undefined);
    })
    .then(() => file.sync())
    .finally(() => file.close())
    .catch(discarding(draft));
}

const discarding =
  (draft: string) =>
  (error: unknown): never => {
    rmSync(draft, { force: true });
    throw error;
  };

/** Ends each line, and joins them into pieces that are worth a write. */
export function* inChunks(lines: Iterable<string>): Iterable<string> {
  let chunk = '';
  for (const line of lines) {
    chunk += `${line}\n`;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}
