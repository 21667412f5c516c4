import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { notChecked } from '../../../server/source/rules/not-checked';
import { RULES } from '../../../server/source/rules/rules';
import { diagnose } from '../../check-source';

const manual = readFileSync(new URL('../../../docs/rules.md', import.meta.url), 'utf8');
const sections = new Map(
  manual
    .split(/^## /m)
    .slice(1)
    .map((section) => [section.slice(0, section.indexOf('\n')), section]),
);

const examples = (id: string, kind: 'wrong' | 'right') =>
  [...sections.get(id)!.matchAll(new RegExp(`^\`\`\`cpp ${kind}\n([^]*?)^\`\`\``, 'gm'))].map(
    ([, code]) => code,
  );

test('the manual has one section for each rule', () => {
  expect([...sections.keys()]).toEqual(RULES.map(({ id }) => id));
});

describe.each(RULES.filter((rule) => rule !== notChecked).map(({ id }) => id))('%s', (id) => {
  test('its wrong example gets this rule, and no other', async () => {
    const [wrong] = examples(id, 'wrong');
    expect((await diagnose(wrong)).map(({ rule }) => rule)).toEqual([id]);
  });

  test('its right examples get nothing', async () => {
    expect(examples(id, 'right')).not.toEqual([]);
    for (const right of examples(id, 'right')) expect(await diagnose(right)).toEqual([]);
  });
});
