import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { type CodeAction, type DocumentHighlight, FileChangeType } from 'vscode-languageserver/node';
import { Progress } from '../../server/lsp/progress';
import { Workspace } from '../../server/source/workspace/workspace';
import { type Client, connect } from './client';

const ENGINE = `void Gpu::Mark(VkCommandBuffer cmd, Label* label) { vkCmdBeginDebugUtilsLabelEXT(cmd, label); }
void beginPass(Gpu& gpu, VkCommandBuffer cmd, const char* name) { gpu.Mark(cmd, label(name)); }
void endPass(VkCommandBuffer cmd) { vkCmdEndDebugUtilsLabelEXT(cmd); }
`;
const LEAKY = `void sky(Gpu& gpu, VkCommandBuffer cmd) {
    beginPass(gpu, cmd, "sky");
    if (night) return;
    draw(cmd);
    endPass(cmd);
}
`;
const CORRECT = LEAKY.replace('return', 'dim()');
const project = (sky: string) => connect({ 'gpu.h': ENGINE, 'sky.cpp': sky });

describe('diagnostics', () => {
  test("the code links to the rule's section", async () => {
    const [[diagnostic]] = await (await project(LEAKY)).published('sky.cpp');
    expect(diagnostic.codeDescription!.href).toMatch(/^file:.*\/docs\/rules\.md#unclosed-zone$/);
  });

  test('those of a text that was edited during its check are never sent', async () => {
    const client = await project(CORRECT);
    const { check } = Workspace.prototype;
    const spy = vi.spyOn(Workspace.prototype, 'check').mockImplementationOnce(async function (
      this: Workspace,
    ) {
      const report = await check.call(this);
      await client.type('sky.cpp', CORRECT);
      // Messages are handled in order, so any answer shows that the edit has arrived.
      await client.ask('codeAction', 'gpu.h', 'void');
      return report;
    });
    onTestFinished(() => spy.mockRestore());
    await client.type('sky.cpp', LEAKY);
    await vi.waitFor(() => expect(spy).toHaveBeenCalledTimes(2), { timeout: 10_000 });
    expect(await client.published('sky.cpp')).toEqual([]);
  });

  test('a configuration counts on disk and unsaved, and a mistake in it stands at its line', async () => {
    const client = await project(LEAKY);
    const name = '.gpu-zones.json';
    writeFileSync(join(client.folder, name), '{ "rules": { "unclosed-zone": "off" } }');
    await client.connection.sendNotification('workspace/didChangeWatchedFiles', {
      changes: [{ uri: client.uri(name), type: FileChangeType.Created }],
    });
    expect(await client.problems('sky.cpp')).toEqual([]);

    await client.type(name, '{\n  "threads": 7\n}');
    expect(await client.problems(name)).toEqual(['2 invalid-configuration']);
    expect(await client.ask('codeAction', name, '"threads"')).toEqual([]);

    await client.type(name, '{}');
    expect(await client.problems('sky.cpp')).toEqual(['3 unclosed-zone']);
  });
});

describe('quick fixes', () => {
  const actionsAt = (client: Client, needle = 'return') =>
    client.ask<CodeAction[]>('codeAction', 'sky.cpp', needle);

  test.each([
    "Call 'endPass' before this 'return'",
    'Begin zone "sky" below the early exit',
    'Silence unclosed-zone on this line',
  ])('%s takes the warning away', async (title) => {
    const client = await project(LEAKY);
    const actions = await actionsAt(client);
    expect(actions.map(({ isPreferred }) => isPreferred)).toEqual([true, false, false]);
    await client.apply(
      'sky.cpp',
      actions.find((action) => action.title === title)!,
    );
    expect(await client.problems('sky.cpp')).toEqual([]);
  });

  test('are made for the newest text, and name its version', async () => {
    const client = await project(LEAKY);
    await client.type('sky.cpp', `// The sky.\n\n${LEAKY}`);
    const [action] = await actionsAt(client);
    expect(action.edit!.documentChanges).toMatchObject([{ textDocument: { version: 2 } }]);
    await client.apply('sky.cpp', action);
    expect(await client.problems('sky.cpp')).toEqual([]);
  });

  test('are withheld when the text changes before they are ready', async () => {
    const client = await project(LEAKY);
    await client.type('sky.cpp', ` ${LEAKY}`);
    const actions = actionsAt(client);
    await client.type('sky.cpp', `  ${LEAKY}`);
    expect(await actions).toEqual([]);
  });

  test('one that would bring another warning is not offered', async () => {
    const client = await project(
      LEAKY.replace('cmd) {', 'cmd, VkCommandBuffer other) {').replace('endPass(cmd)', 'endPass(other)'),
    );
    const titles = (await actionsAt(client)).map(({ title }) => title);
    expect(titles).toContain('Silence unclosed-zone on this line');
    expect(titles).not.toContain("Call 'endPass' before this 'return'");
  });

  test('trying them out leaves no trace', async () => {
    const client = await project(LEAKY);
    const before = await client.ask('documentHighlight', 'sky.cpp', 'beginPass');
    await actionsAt(client);
    expect(await client.ask('documentHighlight', 'sky.cpp', 'beginPass')).toEqual(before);
    expect(await client.published('sky.cpp')).toHaveLength(1);
    expect(await actionsAt(client, 'draw')).toEqual([]);
  });
});

describe('highlights', () => {
  const highlights = async (client: Client, needle: string) =>
    (await client.ask<DocumentHighlight[] | null>('documentHighlight', 'sky.cpp', needle))?.map(
      ({ range: { start, end } }) => `${start.line + 1}:${start.character}-${end.character}`,
    );

  test('a begin shows each of its ends, and an end its begin', async () => {
    const client = await project(LEAKY.replace('return;', '{ endPass(cmd); return; }'));
    expect(await highlights(client, 'beginPass')).toEqual(['2:4-13', '3:17-24', '5:4-11']);
    expect(await highlights(client, 'endPass')).toEqual(['3:17-24', '2:4-13']);
  });

  test('other words, arguments included, are left to other providers', async () => {
    const client = await project(CORRECT);
    for (const word of ['draw', 'cmd, "sky"'])
      expect(await client.ask('documentHighlight', 'sky.cpp', word)).toBeNull();
  });
});

describe('hovers', () => {
  const hover = async (client: Client, name: string, needle: string) =>
    (await client.ask<{ contents: { value: string } }>('hover', name, needle)).contents.value.replaceAll(
      client.uri(''),
      '',
    );

  test('say which API is reached, how, where the partner is and what is allowed', async () => {
    const text = await hover(await project(CORRECT), 'sky.cpp', 'beginPass');
    expect(text).toMatch(/begins zone `sky` in Vulkan/);
    expect(text).toContain('It ends at [line 5](/sky.cpp#L5,5).');
    expect(text).toContain(
      'Through [`beginPass`](/gpu.h#L2,71) → [`Gpu::Mark`](/gpu.h#L1,53) → `vkCmdBeginDebugUtilsLabelEXT`',
    );
    expect(text).toContain('- **May** end on another thread, or end on another command list. Vulkan allows');
  });

  test("inside a wrapper, the partner is the caller's", async () => {
    const text = await hover(await project(CORRECT), 'gpu.h', 'vkCmdEnd');
    expect(text).toContain('It begins outside `endPass`, at [`sky.cpp:2`](/sky.cpp#L2,5).');
  });

  test('a name stays text', async () => {
    const client = await project(
      'void f() { nvtxRangePushA("`[x](command:y)\\n``"); draw(); nvtxRangePop(); }',
    );
    const text = await hover(client, 'sky.cpp', 'nvtxRangePushA');
    expect(text).toContain('zone ``` `[x](command:y)\\n`` ``` in');
    expect(text).toMatch(
      /- \*\*Must not\*\* end on another thread\..* or use nvtxRangeStart and nvtxRangeEnd/,
    );
  });
});

test('the recognised markup has its wrappers, with paths from the root', async () => {
  expect(await (await project(CORRECT)).recognisedMarkup()).toMatch(/beginPass.* gpu\.h:2/);
});

describe('a project without markup', () => {
  test('hears nothing, and can learn how to add some', async () => {
    const client = await connect({ 'app.ts': 'export const begin = () => end();' });
    expect(await client.ask('hover', 'app.ts', 'begin')).toBeNull();
    expect(await client.recognisedMarkup()).toContain('.gpu-zones.json');
    expect(client.heard).toEqual([]);
  });

  test('sees no progress however long it is read', () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const createWorkDoneProgress = vi.fn(() => new Promise(() => undefined));
    const progress = new Progress({ window: { createWorkDoneProgress } } as never, false);
    const reportLater = (shareRead?: number) => {
      vi.advanceTimersByTime(60_000);
      progress.report(shareRead);
    };
    reportLater(0.5);
    reportLater(0.9);
    expect(createWorkDoneProgress).not.toHaveBeenCalled();
    reportLater();
    reportLater();
    expect(createWorkDoneProgress).toHaveBeenCalledOnce();
  });
});

test('an editor that refuses to show progress does not end the server', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const unhandled = vi.fn();
  process.on('unhandledRejection', unhandled);
  onTestFinished(() => {
    process.off('unhandledRejection', unhandled);
    vi.useRealTimers();
  });
  const createWorkDoneProgress = vi.fn().mockRejectedValue(new Error('Refused'));
  const progress = new Progress({ window: { createWorkDoneProgress } } as never, true);
  vi.advanceTimersByTime(60_000);
  progress.report();
  progress.done();
  await new Promise(setImmediate);
  expect(createWorkDoneProgress).toHaveBeenCalledOnce();
  expect(unhandled).not.toHaveBeenCalled();
});
