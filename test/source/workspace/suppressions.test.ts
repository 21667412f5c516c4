import { expect, test } from 'vitest';
import { commentsIn } from '../../../server/source/index/comments';
import { inFunction, workspaceOf } from '../../check-source';

async function outcome(body) {
  const { diagnostics, suppressed } = await workspaceOf(inFunction(body)).check();
  return { shown: diagnostics.length, suppressed };
}
const SILENT = { shown: 0, suppressed: 1 };
const LOUD = { shown: 1, suppressed: 0 };
const above = (comment) => `push("sky");\n${comment}\nif (a) return;\npop();`;

test.each([
  '// gpu-zones-disable-next-line unclosed-zone',
  '//gpu-zones-disable-next-line',
  '/* gpu-zones-disable-next-line unclosed-zone */',
  '/* gpu-zones-disable-next-line*/',
  '/*\n * gpu-zones-disable-next-line unclosed-zone\n * The device is lost.\n */',
  '// gpu-zones-disable-next-line unmatched-end, unclosed-zone',
  '// gpu-zones-disable-next-line unmatched-end unclosed-zone',
  '// gpu-zones-disable-next-line unclosed-zone -- the device is lost',
  '// gpu-zones-disable-next-line unclosed-zone: the device is lost',
  '// gpu-zones-disable-next-line unclosed-zone since the device\n// is lost',
  '// gpu-zones-disable-next-line -- the device is lost',
  '// gpu-zones-disable-next-line unclosed-zone\n// gpu-zones-disable-next-line unmatched-end',
  '// gpu-zones-disable-next-line unclosed-zone\r',
  `log('"'); // gpu-zones-disable-next-line unclosed-zone "really"`,
])('%j silences the next line', async (comment) => {
  expect(await outcome(above(comment))).toEqual(SILENT);
});

test.each([
  '// gpu-zones-disable-next-line unmatched-end',
  '// gpu-zones-disable-next-line unclosed',
  '// gpu-zones-disable-next-line unmatched-end -- not unclosed-zone',
  '// gpu-zones-disable-next-line unclosed-zone\nwork();',
  '// gpu-zones-disable-line unclosed-zone',
  '// gpu-zones-disable-next-lines',
  'log("// gpu-zones-disable-next-line unclosed-zone ");',
  'log(R"x(" // gpu-zones-disable-next-line unclosed-zone )x");',
])('%j does not', async (comment) => {
  expect(await outcome(above(comment))).toEqual(LOUD);
});

test('a misspelt rule is named in the warning that it leaves standing', async () => {
  const message = async (body) => (await workspaceOf(inFunction(body)).check()).diagnostics[0].message;
  const remark = 'names "unclosed-zon", which is not a rule: write unclosed-zone.';
  expect(await message(above('// gpu-zones-disable-next-line unclosed-zon'))).toContain(remark);
  const atBegin = 'push("sky"); // gpu-zones-disable-line unmatched-end, unclosed-zon';
  expect(await message(`${atBegin}\nif (a) return;\npop();`)).toContain(remark);
  expect(await message(above('// gpu-zones-disable-next-line unmatched-end'))).not.toContain('not a rule');
});

test('-line silences its own line', async () => {
  expect(
    await outcome('push("sky");\nif (a) return; // gpu-zones-disable-line unclosed-zone\npop();'),
  ).toEqual(SILENT);
});

test('a leak is silenced at its begin, unless the exit leaks another zone too', async () => {
  const begin = 'push("sky"); // gpu-zones-disable-line unclosed-zone';
  expect(await outcome(`${begin}\nif (a) return;\npop();`)).toEqual(SILENT);
  expect(await outcome(`${begin}\npush("sea");\nif (a) return;\npop();\npop();`)).toEqual(LOUD);
});

test.each([
  ['cpp', String.raw`n = 1'000; s = "\" // no"; c = '\"'; t = u8R"(" // no)"; // yes "`],
  ['rust', `fn f<'a>(s: &'a str) { "one\n// no"; r#"" // no"#; r"\\"; } // yes "`],
  ['csharp', `s = @"\\"; t = @"a""\n// no"; u = """\n" // no\n"""; // yes "`],
  ['javascript', 's = \'// no\'; t = `\n// no ${a}`; r = /["/*]/; q = a / b; // yes "'],
])('the literals of %s hide no comment and make none', (language, text) => {
  expect(commentsIn(text, language).map(({ start, end }) => text.slice(start, end))).toEqual(['// yes "']);
});
