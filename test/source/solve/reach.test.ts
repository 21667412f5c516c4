/** How far the effect of a wrapper is followed, and to which calls. */

import { expect, test } from 'vitest';
import { check, checkQuiet, workspaceOf } from '../../check-source';

const MARKER = `void VkMarker::Begin(const char* name) { vkCmdBeginDebugUtilsLabelEXT(cmd, label(name)); }
  void VkMarker::End() { vkCmdEndDebugUtilsLabelEXT(cmd); }`;

const layers = (count: number, work: string) =>
  Array.from({ length: count }, (_, at) => `void step${at + 1}() { ${work} step${at}(); }`).join('\n');

test('an end that functions make in passing is followed only so far', async () => {
  const sitesWith = async (count: number) =>
    (
      await workspaceOf(`${MARKER}
        void open() { VkMarker::Begin("batch"); }
        void step0() { VkMarker::End(); }
        void frame() { open(); draw(); step0(); }
        ${layers(count, 'if (pending) flush();')}`).check()
    ).sites;
  expect(await sitesWith(40)).toBe(await sitesWith(10));
});

test('an end that functions only forward is followed all the way', () =>
  check(`${MARKER}
    void step0() { VkMarker::End(); }
    ${layers(10, '')}
    void sky() { VkMarker::Begin("sky");
      if (night) return; // expect: unclosed-zone
      step10(); }`));

test.each([
  ['ID3D11DeviceContext', 'D3D11Marker'],
  ['VkQueryHolder', 'VkMarker'],
])("a call on a %s is not %s's, though both name an API", (type, marker) =>
  checkQuiet(`${MARKER.replaceAll('VkMarker', marker)}
    void sample(${type}* context) { context->Begin(counter); if (failed) return; context->End(); }`),
);

test('an end wrapper needs no visible begin where no call of it can be paired', () =>
  checkQuiet(`void api_begin(Cmd c, const char* name) { vkCmdBeginDebugUtilsLabelEXT(c, label(name)); }
    void api_end(Cmd c) { vkCmdEndDebugUtilsLabelEXT(c); }
    DEFINE_WRAPPER(Recorder, begin_label)
    void Recorder::end_label() { api_end(cmd); }
    void run(Recorder& recorder) { for (auto& task : tasks) { task.run(); recorder.end_label(); } }`));

test("what one override does in passing is not put down to another's callers", () =>
  checkQuiet(`struct Task {}; struct InputTask : Task {}; struct SkyTask : Task {}; struct OutputTask : Task {};
    void InputTask::Prepare() { allocate(); glPushDebugGroup(0, 0, -1, "frame"); }
    void SkyTask::Prepare() { allocate(); }
    void OutputTask::Prepare() { allocate(); }
    void OutputTask::Finish() { present(); glPopDebugGroup(); }
    void frame(InputTask* first, OutputTask* last) { first->Prepare(); draw(); last->Finish(); }
    void warmUp(Task* task) { task->Prepare(); }`));

test("a method of the caller's class counts though a macro declares it", () =>
  check({
    'queue.h': 'struct Queue { DECLARE_METHODS(Label); };',
    'labels.cpp': `#include "queue.h"
      void Queue::BeginLabel() { read(); nvtxRangePushA("replayed"); }
      void Queue::EndLabel() { nvtxRangePop(); }`,
    'replay.cpp': `#include "queue.h"
      void Queue::Replay() { BeginLabel();
        if (lost) return; // expect: unclosed-zone
        EndLabel(); }`,
  }));
