import { expect, test, vi } from 'vitest';
import { Comparison } from '../../extension/capture/comparison';

const uri = (name) => ({ path: `/captures/${name}`, fsPath: `/captures/${name}` });
const opened = (findings = []) => ({ type: 'opened', overview: { findings } });

/** Stands in for a `CaptureDocument`, whose status the test sets. */
function captureAt(uri) {
  const listeners = new Set<() => void>();
  const answers = { countingSlots: [`slot of ${uri.path}`], measurements: `bytes of ${uri.path}` };
  return {
    uri,
    status: { type: 'loading', fraction: 0 },
    process: { ask: vi.fn((name) => Promise.resolve(answers[name])) },
    open: vi.fn(),
    cancel: vi.fn(),
    dispose: vi.fn(),
    isRewritten: false,
    onDidGetRewritten(listener) {
      this.rewrite = () => ((this.isRewritten = true), listener());
    },
    onDidChangeStatus: (listener) => (listeners.add(listener), { dispose: () => listeners.delete(listener) }),
    report(status) {
      this.status = status;
      for (const listener of listeners) listener();
    },
  };
}

function start() {
  const own = captureAt(uri('new.tracy'));
  own.report(opened());
  const others = [];
  const comparison = new Comparison(own, (uri) => others[others.push(captureAt(uri)) - 1], vi.fn());
  comparison.start(uri('old.tracy'));
  return { own, others, comparison };
}

test('hands the other capture’s measurements to the open one, and ends its process', async () => {
  const { own, others, comparison } = start();
  others[0].report({ type: 'loading', fraction: 0.5 });
  expect(comparison.status).toMatchObject({ type: 'reading', other: { name: 'old.tracy' }, fraction: 0.5 });

  others[0].report(
    opened([
      { severity: 'warning', message: 'Clocks differ.' },
      { severity: 'warning', message: 'Repaired.', repair: { applied: true } },
      { severity: 'info', message: 'Harmless.' },
    ]),
  );
  await expect.poll(() => comparison.status).toMatchObject({ notes: ['old.tracy: Clocks differ.'] });
  expect(own.process.ask).toHaveBeenLastCalledWith('compareWith', {
    slots: ['slot of /captures/new.tracy', 'slot of /captures/old.tracy'],
    measurements: 'bytes of /captures/old.tracy',
  });
  expect(others[0].cancel).toHaveBeenCalled();
});

test.each(['before', 'after'])('says that the other file was rewritten %s it was measured', async (when) => {
  const { others, comparison } = start();
  if (when === 'before') others[0].rewrite();
  others[0].report(opened());
  await expect.poll(() => comparison.status.type).toBe('compared');
  if (when === 'after') others[0].rewrite();
  expect(comparison.status).toMatchObject({ isOtherRewritten: true });

  comparison.start(uri('old.tracy'));
  others[1].report(opened());
  await expect.poll(() => comparison.status.type).toBe('compared');
  others[0].rewrite();
  expect(comparison.status).toMatchObject({ isOtherRewritten: false });
  expect(others[0].dispose).toHaveBeenCalled();
});

test.each(['failed', 'died'])('says why the other capture %s, and leaves the open one alone', (type) => {
  const { own, others, comparison } = start();
  others[0].report({ type, message: 'Too large.' });
  expect(comparison.status).toMatchObject({ type: 'failed', message: 'Too large.' });
  expect(others[0].dispose).toHaveBeenCalled();
  expect(own.dispose).not.toHaveBeenCalled();
});

test('takes nothing from a file that was cancelled while it was measured', async () => {
  const { own, others, comparison } = start();
  others[0].report(opened());
  comparison.stop();
  await new Promise(setImmediate);
  expect(comparison.status).toEqual({ type: 'none' });
  expect(own.process.ask).toHaveBeenLastCalledWith('compareWith', null);
  own.report(opened());
  expect(others).toHaveLength(1);
});

test('compares again once the capture has been read again', async () => {
  const { own, others, comparison } = start();
  others[0].report(opened());
  await expect.poll(() => comparison.status.type).toBe('compared');

  own.report({ type: 'loading', fraction: 0 });
  expect([comparison.status.type, others.length]).toEqual(['reading', 1]);
  own.report(opened());
  others[1].report(opened());
  await expect.poll(() => comparison.status.type).toBe('compared');
});
