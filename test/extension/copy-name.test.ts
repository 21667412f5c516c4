import { expect, test } from 'vitest';
import { copyName } from '../../extension/source/document-paths';

test.each([
  [String.raw`D:\e\Pass.CPP`, 'Pass (from capture).CPP'],
  ['/e/lib.rs', 'lib (from capture).rs'],
  ['/e/names-a-schema.json', 'names-a-schema.json (from capture).txt'],
  ['/e/.vscode/tasks', 'tasks (from capture).txt'],
  ['/e/a\u202egpj.ipynb', 'a gpj.ipynb (from capture).txt'],
])('the copy of %j is shown as %s', (path, name) => {
  expect(copyName(path)).toBe(name);
});
