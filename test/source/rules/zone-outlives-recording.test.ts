import { expect, test } from 'vitest';
import { check, checkQuiet, diagnose } from '../../check-source';

test('through a wrapper that ends the buffer', () =>
  check({
    'submit.cpp':
      'void submitNow(Queue queue, VkCommandBuffer cmd) { vkEndCommandBuffer(cmd); vkQueueSubmit(queue, cmd); }',
    'use.cpp': `void upload() {
      TracyVkZone(ctx, copies, "upload"); // expect: zone-outlives-recording
      submitNow(queue, copies);
    }`,
  }));

test("Unreal's graph", () =>
  check(`void f(FRDGBuilder& GraphBuilder) {
    RDG_EVENT_SCOPE(GraphBuilder, "Blur"); // expect: zone-outlives-recording
    GraphBuilder.Execute();
  }`));

test('finishing another list is fine', () =>
  checkQuiet('void f() { TracyD3D12Zone(ctx, list, "z"); uploads->Close(); draw(items.end()); }'));

test('a leak on the way out is reported as a leak alone', () =>
  check(`void f(nvrhi::ICommandList* list) {
    list->beginMarker("ui");
    if (failed()) { list->close(); return; } // expect: unclosed-zone
    list->endMarker();
    list->close();
  }`));

test.each([': list(cmd) {', '{ list = cmd;'])(
  'a guard that begins on the member which it sets with %s',
  (start) =>
    check(`struct Marker {
      Marker(ID3D12GraphicsCommandList* cmd, const char* name) ${start} PIXBeginEvent(list, 0, name); }
      ~Marker() { PIXEndEvent(list); }
      ID3D12GraphicsCommandList* list;
    };
    void present(ID3D12GraphicsCommandList* cmd, ID3D12GraphicsCommandList* other) {
      Marker marker(cmd, "present"); // expect: zone-outlives-recording
      Marker another(other, "other");
      cmd->Close();
    }`),
);

test('a guard that is on the list only where another closes it', () =>
  checkQuiet(`struct Marker {
      Marker(ID3D12GraphicsCommandList* cmd) : list(cmd) { PIXBeginEvent(list, 0, "copy"); }
      ~Marker() { PIXEndEvent(list); }
    };
    void copy(ID3D12GraphicsCommandList* cmd, bool isCallers) {
      Marker marker = isCallers ? Marker(cmd) : Marker(spare);
      if (!isCallers) cmd->Close();
    }`));

test.each([
  ['waitForFrame(); readPixels();', 'error'],
  ['restartLists();', 'info'],
  ['recycle(commandBuffer);', 'info'],
])("a guard that outlives its function's own list, before %s", async (later, severity) => {
  const found = await diagnose(`struct Label {
      Label(vk::CommandBuffer list, Text name) : m_list(list) { list.beginDebugUtilsLabelEXT(name); }
      ~Label() { m_list.endDebugUtilsLabelEXT(); } };
    void grab(vk::CommandBuffer commandBuffer) { Label label(commandBuffer, "grab"); commandBuffer.end(); ${later} }`);
  expect(found).toMatchObject([{ rule: 'zone-outlives-recording', severity }]);
});
