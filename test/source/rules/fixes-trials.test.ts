import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { safeFixes } from '../../../server/source/workspace/safe-fixes';
import { Workspace } from '../../../server/source/workspace/workspace';
import { expectNoFix } from './fixes';

const LEAKY = 'void f() {\n  nvtxRangePushA("a");\n  draw();\n  if (lost) return;\n  nvtxRangePop();\n}\n';

test('a file that no editor has open gets its fixes, and is then read from the disk again', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'gpu-zones-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'a.cpp'), LEAKY);
  const workspace = new Workspace([folder]);
  const before = await workspace.check();
  const { fixes, report } = await safeFixes(workspace, before, before.diagnostics);
  expect(fixes).toMatchObject([[{ title: "Call 'nvtxRangePop' before this 'return'" }]]);
  expect(report.diagnostics).toMatchObject([{ rule: 'unclosed-zone', start: { line: 4 } }]);

  const [{ file }] = report.diagnostics;
  writeFileSync(file, LEAKY.replace('return', 'dim()'));
  workspace.changedOnDisk(file, false);
  expect((await workspace.check()).diagnostics).toEqual([]);
});

test("a fix that trades the fault for another is not offered: here the end would close the guard's zone", () =>
  expectNoFix(
    /./,
    `void f(ID3D12GraphicsCommandList* list) {
      PIXBeginEvent(list, 0, "outer");
      {
        PIXScopedEvent(list, 0, "inner");
        draw(list);
        if (lost) return;
      }
      PIXEndEvent(list);
    }`,
  ));
