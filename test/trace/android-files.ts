import { pftrace } from './perfetto-files';

export const MS = 1e6;
export const APP = 100;
export const RENDER_THREAD = 101;
export const FENCE_THREAD = 102;
export const SYSTEM_UI = 200;
export const COMPOSITOR = 50;

export const print = (time, tid, text) => ({ 1: time, 2: tid, 3: { 2: `${text}\n` } });
export const bundle = (cpu, events, more = {}) => ({ 1: { 1: cpu, 2: events.flat(Infinity), ...more } });
/** The threads of a process have the ids from its own up to the next multiple of 50. */
export const atrace = (from, to, tid, name) => {
  const pid = tid - (tid % 50);
  return [print(from, tid, `B|${pid}|${name}`), print(to, tid, `E|${pid}`)];
};
export const schedSwitch = (time, state, tid, name = '') => ({ 1: time, 4: { 4: state, 5: name, 6: tid } });
export const waking = (time, tid) => ({ 1: time, 20: { 2: tid } });

export const processTree = {
  2: {
    1: [
      { 1: APP, 3: 'com.example.game' },
      { 1: SYSTEM_UI, 3: 'com.android.systemui' },
      { 1: COMPOSITOR, 3: '/system/bin/surfaceflinger' },
    ],
    2: [
      { 1: RENDER_THREAD, 2: 'RenderThread', 3: APP },
      { 1: FENCE_THREAD, 2: 'GPU completion', 3: APP },
    ],
  },
};
export const configFor = (name) => ({ 33: { 2: { 1: { 100: { 3: name } } } } });

let cookies = 0;
function timelineSlice(field, from, to, content) {
  const cookie = ++cookies;
  return [
    { 8: from, 58: 6, 76: { [field]: { 1: cookie, ...content } } },
    { 8: to, 58: 6, 76: { 5: { 1: cookie } } },
  ];
}
export const expectedFrame = (from, to, pid, token) => timelineSlice(3, from, to, { 2: token, 4: pid });
export const actualFrame = (from, to, pid, token, more = {}) =>
  timelineSlice(4, from, to, { 2: token, 4: pid, 6: 1, 9: 1, ...more });
export const displayFrame = (from, to, token) =>
  timelineSlice(2, from, to, { 2: token, 3: COMPOSITOR, 4: 1, 7: 1 });

/**
 * An app that draws views at 60 Hz: its UI thread, then RenderThread, then the GPU.
 * `costsOf` gives a frame's milliseconds on each, where they are not the usual ones.
 */
export function viewApp(count, costsOf?, { hasTimeline = true, hasSlices = true } = {}) {
  const [events, timeline] = [[], []];
  const periodNs = 16_666_667;
  for (let frame = 1, vsync = 60; frame <= count; frame++) {
    const jitter = ((frame * frame * 7) % 23) / 50;
    const { ui = 3 + jitter, draw = 4 - jitter / 3, gpu = 2 } = costsOf?.(frame) ?? {};
    const start = vsync * periodNs;
    const [handed, drawn, done] = [ui, ui + draw, ui + draw + gpu].map((ms) => start + Math.round(ms * MS));
    const token = 5000 + frame;
    events.push(atrace(start + 1000, handed - 1000, APP, 'layout'));
    if (hasSlices)
      events.push(
        atrace(start, handed + 1000, APP, `Choreographer#doFrame ${token}`),
        atrace(handed, drawn, RENDER_THREAD, `DrawFrames ${token}`),
        atrace(handed + 1000, drawn - 3000, RENDER_THREAD, 'flush commands'),
        atrace(drawn - 2000, drawn - 1000, RENDER_THREAD, `Trace GPU completion fence ${frame}`),
        atrace(drawn, done, FENCE_THREAD, `waiting for GPU completion ${frame}`),
      );
    const isLate = done - start > periodNs;
    timeline.push(
      expectedFrame(start, start + periodNs, APP, token),
      actualFrame(start, done, APP, token, isLate ? { 6: 2, 9: 64 } : {}),
      displayFrame(done, done + MS, 9000 + frame),
    );
    vsync += Math.ceil((done - start) / periodNs);
  }
  return pftrace(processTree, bundle(0, events), hasTimeline ? timeline.flat() : []);
}
