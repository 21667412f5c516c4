import assert from 'node:assert/strict';
import { chromium, type Page } from 'playwright-core';
import { obtainChromium } from '../launch/obtain-chromium.mjs';
import { hasSharedData, sharedData } from '../shared-data';
import { type Benchmark, percentile } from './benchmark';
import { openPanel } from './panel-page';
import { findProgram, run } from './processes';

const CAPTURE = sharedData('traces/tracy/large-10m-0.14.0.tracy');
const MISSING = { missing: 'it needs the large captures of GPU_ZONES_DATA' };
const FRAME_MS = 1000 / 60;
/** From the whole capture down to single zones and back, with a pan to each side on the way. */
const TOUR = [...'WDAWDAWDAWDAWDASSSSS'];
const KEY_MS = 600;
/** A task with none of these is Playwright's, carrying a reply to the page. */
const PAGE_WORK = [
  'FireAnimationFrame',
  'HandlePostMessage',
  'EventDispatch',
  'TimerFire',
  'Paint',
  'Commit',
];

const launch = () =>
  chromium.launch({
    executablePath: obtainChromium(),
    args: ['--disable-background-networking', '--disable-component-update'],
  });

async function tour(page: Page) {
  for (const key of TOUR) await page.keyboard.press(`Key${key}`, { delay: KEY_MS });
}

/** The processor time of the page's thread from each animation frame to the next, in milliseconds. */
function busyTimes(trace: Buffer): number[] {
  const events = JSON.parse(trace.toString()).traceEvents.sort((a, b) => a.ts - b.ts);
  const { pid, tid } = events.find(({ name }) => name === 'FireAnimationFrame');
  const onThread = events.filter((event) => event.pid === pid && event.tid === tid);
  const work = onThread.filter(({ name }) => PAGE_WORK.includes(name));
  const frames: number[] = [];
  let next = 0;
  for (const { ts, dur, tdur = 0 } of onThread.filter(({ name }) => name === 'RunTask')) {
    const first = next;
    while (work[next]?.ts <= ts + dur) next++;
    if (work.slice(first, next).some(({ name }) => name === 'FireAnimationFrame')) frames.push(0);
    if (next > first && frames.length > 0) frames[frames.length - 1] += tdur / 1000;
  }
  return frames;
}

const panning: Benchmark = {
  name: 'panning',
  peer: 'a 60 Hz frame',
  must: { time: 1 },
  goal: { time: 0.5 },
  rounds: 3,

  async prepare() {
    if (!hasSharedData) return MISSING;
    const browser = await launch();
    const { page, close } = await openPanel(browser, CAPTURE);
    const axis = () => page.locator('.ruler canvas').getAttribute('aria-label');
    const opening = await axis();
    return {
      async product() {
        await page.getByRole('application').press('0');
        await page.waitForTimeout(KEY_MS);
        assert.notEqual(await axis(), opening, 'The keys do not move the view.');
        await browser.startTracing(page, {
          categories: ['devtools.timeline', 'disabled-by-default-devtools.timeline'],
        });
        await tour(page);
        return { ms: percentile(busyTimes(await browser.stopTracing()), 95) };
      },
      peer: () => ({ ms: FRAME_MS }),
      finish: () => close().then(() => browser.close()),
    };
  },
};

const firstPaint: Benchmark = {
  name: 'first paint',
  peer: 'tracy-csvexport',
  must: { time: 2.5 },
  goal: { time: 1 },
  rounds: 3,

  async prepare() {
    if (!hasSharedData) return MISSING;
    const exporter = findProgram('tracy-csvexport', 'TRACY_CSVEXPORT');
    if (!exporter) return { missing: 'put tracy-csvexport on PATH, or name it in TRACY_CSVEXPORT' };
    const browser = await launch();
    return {
      async product() {
        const { firstPaintMs, close } = await openPanel(browser, CAPTURE);
        await close();
        return { ms: firstPaintMs };
      },
      peer: () => run(exporter, [CAPTURE]),
      finish: () => browser.close(),
    };
  },
};

export const benchmarks = [panning, firstPaint];
