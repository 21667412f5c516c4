/** A trace as a `.tracy` file. Its parts come in the order in which `importers/tracy/` reads them. */

import { BLOCK_BYTES } from '../../trace/importers/tracy/codecs';
import { U8, U32, U64 } from '../../trace/importers/tracy/fields';
import { CPU_VENDOR_BYTES, SIGNATURE } from '../../trace/importers/tracy/header';
import { CPU_LISTS } from '../../trace/importers/tracy/scheduling';
import { EXPORTED_VERSION } from '../../trace/importers/tracy/supplement';
import type { Trace } from '../../trace/model/trace';
import { ChannelWriter } from './channels';
import { FrameWriter } from './frames';
import { Locations } from './locations';
import { type Chunks, Output, storable } from './output';
import { Strings } from './strings';
import { type Embedded, supplementOf } from './supplement';
import { Threads } from './threads';
import { ZoneWriter } from './zones';

/** One stream of LZ4 blocks, which is the container that every release reads. */
const MAGIC = Buffer.from('tlZ\x04', 'latin1');
/** Tracy reads the texts of the header into 1,024 bytes, and a character takes up to three. */
const LONGEST_HEADER_TEXT = 340;

/** Throws a `CaptureError` for a trace that the format cannot hold. */
export function* tracyChunks(trace: Trace): Chunks {
  const strings = new Strings(trace);
  const threads = new Threads(trace, strings);
  const locations = new Locations(trace, strings);
  const frames = new FrameWriter(trace, strings);
  const zones = new ZoneWriter(trace, strings, threads);
  const channels = new ChannelWriter(trace, strings, threads, locations);

  const out = new Output();
  yield MAGIC;
  writeHeader(out, trace, frames.offset);
  yield* frames.write(out);
  yield* strings.write(out);
  yield* threads.write(out);
  yield* locations.write(out);
  yield* channels.writeLocks(out);
  yield* channels.writeMessages(out);
  yield* zones.writeCpu(out, (thread) => channels.messagesOf(thread));
  yield* zones.writeGpu(out);
  yield* channels.writePlots(out);
  writeEmptyParts(out);
  yield* writeFiles(out, [
    ...sourcesOf(trace),
    ...supplementOf(trace, zones.lanes, locations.names, threads),
  ]);
  yield out.take(true);
}

function writeHeader(out: Output, trace: Trace, frameOffset: number): void {
  out.bytes(Buffer.from(SIGNATURE));
  for (const shift of [16, 8, 0]) out.u8(EXPORTED_VERSION >> shift);
  out.zeros(2 * U64); // queue delay and timer resolution
  out.f64(1); // timer multiplier
  out.i64(storable(lastTime(trace)));
  out.i64(frameOffset);
  out.zeros(2 * U64 + U8 + U32 + CPU_VENDOR_BYTES); // process id, sampling period, processor
  out.text(''); // Tracy then names the capture after its file.
  out.text((trace.program ?? '').slice(0, LONGEST_HEADER_TEXT));
  out.zeros(2 * U64); // dates of the capture and the executable
  out.text(`Exported by GPU Zones from: ${trace.format}`.slice(0, LONGEST_HEADER_TEXT));
  out.i64(0); // processors
  out.zeros(3 * U64 + U32); // no crash
}

/** The viewer scrolls no further, and divides by it. */
function lastTime({ endNs, frameSets, messages, plots, locks }: Trace): number {
  const columns = [
    ...frameSets.map(({ frames }) => frames.end),
    ...plots.map(({ points }) => points.time),
    ...locks.map(({ events }) => events.time),
    messages.time,
  ];
  return columns.reduce((last, times) => Math.max(last, times.at(-1) ?? 0), Math.max(1, endNs));
}

function writeEmptyParts(out: Output): void {
  // The viewer needs the default memory pool to be there.
  out.i64(1);
  out.zeros(5 * U64); // total of allocations, the pool's name and its counts
  out.zeros(4 * U64); // its addresses, live bytes and name
  out.zeros(3 * U64); // call stacks, their frames, the program's description
  out.zeros(U32 + U64); // frame images
  out.zeros((4 + CPU_LISTS) * U64); // scheduling
  out.zeros(6 * U64); // symbols, machine code, hardware samples
}

/** A capture also embeds the files of its call stacks, which the export has no use for. */
function sourcesOf({ sources, sites, locks }: Trace): Embedded[] {
  const used = new Set([...sites, ...locks].map(({ file }) => file));
  return [...sources].filter(([path]) => used.has(path)).map(([path, content]) => [path, [content]]);
}

function* writeFiles(out: Output, files: Embedded[]): Chunks {
  out.i64(files.length);
  for (const [path, pieces] of files) {
    out.u32(Buffer.byteLength(path));
    out.bytes(Buffer.from(path));
    out.u32(pieces.reduce((sum, { byteLength }) => sum + byteLength, 0));
    for (const { buffer, byteOffset, byteLength } of pieces) {
      const bytes = new Uint8Array(buffer, byteOffset, byteLength);
      for (let at = 0; at < byteLength; at += BLOCK_BYTES) {
        out.bytes(bytes.subarray(at, at + BLOCK_BYTES));
        if (out.isFull) yield out.take();
      }
    }
  }
}
