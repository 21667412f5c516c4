/** Makes up a renderer whose threads record command lists, and gives its recording with the true times. */

import { ZonesWriter } from './zones-writer';

const FRAME_NS = 40e6;
const MAIN = 1;

/** A frame's halves in the GPU's order. `gapNs` is the time since the one before. */
function passes(random, { ties }) {
  const halves = [];
  let count = 0;
  const gap = () => (ties && random.oneIn(2) ? 0 : 20_000 + 1000 * random.below(50));
  function add(depth) {
    const name = `pass ${count++}`;
    const isFirstChild = halves.at(-1)?.isBegin;
    halves.push({ name, isBegin: true, depth, gapNs: gap(), isFirstChild });
    const children = depth < 2 && random.oneIn(2) ? random.few(3) : 0;
    for (let child = 0; child < children; child++) add(depth + 1);
    halves.push({
      name,
      isBegin: false,
      depth,
      gapNs: children ? gap() : 200_000 + 10_000 * random.below(60),
    });
  }
  for (let roots = 3 + random.below(3); roots > 0; roots--) add(0);
  return halves;
}

function cutIntoLists(halves, random, { crossing }) {
  const lists = [[]];
  halves.forEach((half, at) => {
    // Zones that begin at one instant in different lists cannot be told apart.
    const mayCut = crossing ? !(half.isFirstChild && half.gapNs === 0) : half.isBegin && half.depth === 0;
    if (at > 0 && mayCut && (!crossing || random.oneIn(3))) lists.push([]);
    lists.at(-1).push(half);
  });
  return lists;
}

const shuffled = (items, random) =>
  items
    .map((item) => [random.below(1e9), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

/** The steps of one frame in the order of recording. Each thread keeps to its own order. */
function schedule(lists, random, { threads, concurrent }) {
  const jobs = shuffled(lists, random).map((list) => {
    const thread = 2 + random.below(threads);
    return [{ job: 'begin' }, ...list, { job: 'end' }].map((step) => ({ ...step, thread }));
  });
  if (!concurrent) return jobs.flat();
  const threadsAtWork = [...new Set(jobs.map(([{ thread }]) => thread))];
  const queues = threadsAtWork.map((each) => jobs.flat().filter(({ thread }) => thread === each));
  return jobs.flat().map(() => random.pick(queues.filter((queue) => queue.length > 0)).shift());
}

/**
 * - `crossing`: lists are cut anywhere, and not only between top-level zones.
 * - `ties`, `pipelined`: a pass may begin as the last ends, or before that.
 * - `wrapped`: the main thread puts a zone around each frame. `jobZones`: each list is recorded in a CPU zone.
 * - `sameOrder`: every frame is recorded alike. `lateFrames`: how late timestamps are read.
 * - `leak`: one zone skips its end in two frames. `lost`: a few timestamps never come, nor those of the last frames.
 */
export function renderer(random, options) {
  const { api, frames = 24, pipelined, wrapped, jobZones, sameOrder, lateFrames = 0, leak, lost } = options;
  const halves = passes(random, options);
  const lists = cutIntoLists(halves, random, options);
  const wrapper = wrapped
    ? [true, false].map((isBegin) => ({ name: 'frame', isBegin, gapNs: 30_000, thread: MAIN }))
    : [];
  const leaked = leak && random.pick(halves).name;
  const idCount = (halves.length + 2) * (lateFrames + 1) + random.below(5);
  const fixed = schedule(lists, random, options);

  const writer = new ZonesWriter().context();
  const [zones, unread] = [[], []];
  let queries = 0;
  for (let frame = 0; frame < frames; frame++) {
    const startNs = (frame + 1) * FRAME_NS;
    const byName = new Map();
    let gpuNs = startNs + 5e6;
    [wrapper[0], ...halves, wrapper[1]].filter(Boolean).forEach(({ name, isBegin, gapNs }, at, all) => {
      gpuNs += gapNs + (gapNs > 100_000 ? random.below(gapNs / 20) : 0);
      const earlyNs = pipelined && isBegin && at > 0 && !all[at - 1].isBegin ? gapNs + 15_000 : 0;
      if (isBegin) byName.set(name, { name, frame, start: gpuNs - earlyNs });
      else byName.get(name).end = gpuNs;
    });
    if (frame === 7 || frame === 15) delete byName.get(leaked)?.end;

    writer.frame(startNs);
    const steps = [wrapper[0], ...(sameOrder ? fixed : schedule(lists, random, options)), wrapper[1]];
    const stamps = [];
    steps.filter(Boolean).forEach(({ job, name, isBegin, thread }, at) => {
      const ns = startNs + 10_000 * (at + 1);
      if (job && jobZones) writer.on(thread)[job](...(job === 'begin' ? ['record list', ns] : [ns]));
      const zone = byName.get(name);
      if (job || (!isBegin && zone.end === undefined)) return;
      const query = queries++ % idCount;
      writer.half({ name: isBegin ? name : undefined, ns, query, thread, api });
      zone[isBegin ? 'beginThread' : 'endThread'] = thread;
      if (lost && frame > 0 && random.oneIn(300)) zone.isLost = true;
      else stamps.push([query, isBegin ? zone.start : zone.end]);
    });
    for (const zone of byName.values()) zone.isLost ||= lost && frame >= frames - lateFrames;
    zones.push(...byName.values());
    if (unread.push(stamps) > lateFrames) for (const stamp of unread.shift()) writer.timestamp(...stamp);
  }
  if (!lost) for (const stamp of unread.flat()) writer.timestamp(...stamp);
  return { bytes: writer.frame((frames + 1) * FRAME_NS).finish(), zones };
}
