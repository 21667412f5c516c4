import { readdirSync } from 'node:fs';
import { tracyChunks } from '../../server/cli/export-tracy';
import { TraceBuilder } from '../../server/trace/model/trace-builder';

export const exported = (trace) => Buffer.concat([...tracyChunks(trace)]);

/** Every capture among the fixtures, but for the renderer's other versions and containers. */
export const captures = ['tracy', 'chrome', 'perfetto', 'pyrogenesis', 'unreal', 'recordings', 'exports']
  .flatMap((folder) => readdirSync(`test/fixtures/${folder}`).map((name) => `${folder}/${name}`))
  .filter(
    (name) => !/expected|README|\.cpp$|threads\.csv|timers\.csv|renderer-(?!0\.14\.0\.tracy)/.test(name),
  )
  .concat('fuzz/every-phase.json', 'frames/serial.tracy', 'hardware/cuda-thread.zones');

/** One thread with a zone of one nanosecond for each of `count` lines. */
export function traceWithSites(count) {
  const builder = new TraceBuilder();
  const track = builder.addTrack({ name: 'main', kind: 'cpu' });
  for (let line = 1; line <= count; line++) {
    track.begin(builder.site({ name: 'zone', kind: 'cpu', file: 'a.cpp', line, color: 0 }), line);
    track.end(line + 1);
  }
  return builder.finish();
}
