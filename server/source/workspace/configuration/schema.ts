/** The form of `.gpu-zones.json`. Users keep these files, so a key is never removed or given another meaning. */

import * as z from 'zod';
import {
  type Budget,
  budgetOf,
  FRAME_FIGURES,
  type FrameFigure,
  isUnknownFigure,
} from '../../../protocol/budgets';
import { SEVERITIES } from '../../../protocol/diagnostics';
import { RULES } from '../../rules/rules';

const IDENTIFIER = String.raw`[^\s!-#%-/:-@\[-^\x60{-~]+`;
const CALLEE = new RegExp(String.raw`^(?:${IDENTIFIER}(?:::|\.|->))*${IDENTIFIER}!?$`);

const callee = z
  .string({ error: 'must be a name in quotes' })
  .regex(CALLEE, 'must be a name such as pushRegion, gfx::push or Profiler.Begin, and not a pattern');

const POSITION = "an argument's position, counted from 0";
const position = z.int({ error: `must be ${POSITION}` }).min(0);
const slot = z.union([position, z.literal('receiver')], { error: `must be ${POSITION}, or "receiver"` });

const name = position.optional().describe('The argument that names the zone, counted from 0.');
const TARGET =
  'The command list, encoder or context that gets the zone: an argument counted from 0, or "receiver" for the object that the method is called on.';
const mayCross = z
  .array(z.enum(['threads', 'targets']))
  .optional()
  .describe('What may differ between the begin and the end of a zone. By default, neither.');

const pair = z.strictObject({
  begin: callee.describe('The function, method or macro that begins a zone.'),
  end: callee.describe('The function, method or macro that ends it.'),
  name,
  target: z
    .union([slot, z.strictObject({ begin: slot.optional(), end: slot.optional() })], {
      error: `must be ${POSITION}, "receiver", or one of those for each of "begin" and "end"`,
    })
    .optional()
    .describe(TARGET),
  handle: z
    .strictObject({
      begin: z.union([slot, z.literal('result')], { error: `must be ${POSITION}, "receiver" or "result"` }),
      end: slot,
    })
    .optional()
    .describe('For zones that are ended by a token: where the begin leaves it, and where the end takes it.'),
  mayCross,
});

const guard = z.strictObject({
  guard: callee.describe('A class, function or macro that makes an object whose destructor ends the zone.'),
  macro: z
    .boolean()
    .optional()
    .describe(
      'Whether it declares that object itself. By default, true for a name in capitals or with a "!".',
    ),
  name,
  target: slot.optional().describe(TARGET),
  mayCross,
});

const level = z.enum(['off', ...SEVERITIES]).optional();
const rules = z.strictObject(
  Object.fromEntries(RULES.map(({ id, description }) => [id, level.describe(description)])),
);

const pattern = z
  .string({ error: 'must be a pattern in quotes' })
  .regex(/^[^{]*$/, 'is read like a line of .gitignore, which has no {a,b}: write one pattern for each');

const FRAME_BUDGETS: Record<FrameFigure, string> = {
  median: 'The median frame time, as in "16.7ms".',
  p95: 'The frame time at the 95th percentile, as in "16.7ms".',
  p99: 'The frame time at the 99th percentile, as in "16.7ms".',
  max: 'The longest frame, as in "33ms".',
  gpu: 'The time for which the GPU is busy in an ordinary frame, as in "12ms".',
  cpu: 'The time for which the CPU is busy in an ordinary frame, as in "8ms".',
  hitches: 'The number of slow frames, as in 2.',
};
const UNKNOWN_FIGURE = `is no figure of the frame, which has ${FRAME_FIGURES.join(', ')}. A zone of that name needs cpu: or gpu: in front`;

const budgets = z
  .record(
    z.string(),
    z.union([z.string(), z.number()], { error: 'must be a time in quotes, or a number of hitches' }),
    {
      error: 'must be an object in { }',
    },
  )
  .superRefine((all, context) => {
    for (const [subject, amount] of Object.entries(all)) {
      const budget = budgetOf(subject, String(amount));
      if (isUnknownFigure(subject))
        context.addIssue({ code: 'custom', path: [subject], message: UNKNOWN_FIGURE });
      else if ('mistake' in budget)
        context.addIssue({ code: 'custom', path: [subject], message: `must be ${budget.mistake}` });
    }
  })
  // The editor completes these keys.
  .meta({
    properties: Object.fromEntries(
      FRAME_FIGURES.map((figure) => [
        `frame:${figure}`,
        { description: FRAME_BUDGETS[figure], type: figure === 'hitches' ? ['integer', 'string'] : 'string' },
      ]),
    ),
  });

export const SETTINGS = z
  .strictObject({
    $schema: z.string().optional(),
    version: z
      .literal(1, { error: 'must be 1: a later one needs a later release of GPU Zones' })
      .optional()
      .describe('The version of this format.'),
    markup: z
      .array(z.union([pair, guard], { error: 'must have a "begin" and an "end", or a "guard"' }))
      .default([])
      .describe('Markup that GPU Zones cannot work out from the source.'),
    notMarkup: z
      .array(callee)
      .optional()
      .describe('Begins and guards that only look like GPU markup, and are not to be proposed again.'),
    threads: z.array(callee).default([]).describe('Functions that run their argument on another thread.'),
    rules: rules.default({}).describe('Turns a rule off, or sets its severity.'),
    exclude: z
      .array(pattern)
      .default([])
      .describe('Files and folders that are not read, written like the lines of a .gitignore.'),
    budgets: budgets
      .optional()
      .describe(
        'Limits for gpu-zones summary and the CodeLens, as in "gpu:shadows": "2ms", "frame:p99": "16.7ms" or "frame:hitches": 2.',
      ),
  })
  .meta({ title: 'GPU Zones configuration', allowComments: true, allowTrailingCommas: true });

export type Settings = z.infer<typeof SETTINGS>;
export type Pair = z.infer<typeof pair>;
export type Guard = z.infer<typeof guard>;

export const DEFAULT_SETTINGS: Settings = SETTINGS.parse({});

export const budgetsIn = ({ budgets = {} }: Settings): Budget[] =>
  Object.entries(budgets).map(([subject, amount]) => budgetOf(subject, String(amount)) as Budget);
