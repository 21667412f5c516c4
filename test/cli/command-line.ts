import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from '../trace/bundle';

const FRAME_US = 16_000;

/** The command, in a folder of its own, and a way to write captures for it. */
export async function commandLine() {
  const { folder, script } = await bundle('server/cli/main.ts');
  const run = (...args) => spawnSync(process.execPath, [script, ...args], { cwd: folder, encoding: 'utf8' });
  const json = (...args) => JSON.parse(run(...args, '--format', 'json').stdout);
  const write = (name, content) => {
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
    return name;
  };

  /** `zonesOf(frame)` gives `[name, microseconds, other fields]` for GPU zones that run one after another. */
  function capture(name, frames, zonesOf, frameName = 'frame') {
    const events = Array.from({ length: frames }, (_, frame) => {
      let ts = frame * FRAME_US;
      const whole = { ph: 'X', name: frameName, pid: 1, tid: 1, ts, dur: FRAME_US };
      const zones = zonesOf(frame).map(([name, dur, rest]) => {
        ts += Math.abs(dur) + 1;
        return { ph: 'X', name, cat: 'gpu', pid: 1, tid: 2, ts: ts - Math.abs(dur), dur, ...rest };
      });
      return [whole, ...zones];
    });
    return write(name, events.flat());
  }
  return { folder, run, json, write, capture };
}
