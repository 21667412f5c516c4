import { join } from 'node:path';
import type { Benchmark } from './benchmark';
import { chromeJson, EVENTS_PER_FRAME } from './chrome-json';
import { gameRun, writePieces } from './game-run';
import { run, runProduct, scratchFolder } from './processes';

const EVENTS = 2_000_000;
const PARSE = "JSON.parse(require('node:fs').readFileSync(process.argv[1], 'utf8'))";

const chrome: Benchmark = {
  name: 'chrome',
  peer: 'JSON.parse of the file',
  must: { time: 0.35, memory: 0.6 },
  goal: { time: 0.25 },
  rounds: 5,

  async prepare() {
    const game = gameRun(Math.ceil(EVENTS / EVENTS_PER_FRAME));
    const file = writePieces(join(scratchFolder(), 'run.json'), chromeJson(game));
    return {
      product: () => runProduct('summary', file),
      peer: () => run(process.execPath, ['--eval', PARSE, file]),
    };
  },
};

export const benchmarks = [chrome];
