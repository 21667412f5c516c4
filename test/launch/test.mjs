// `npm test`: every check of the project, with a closing line for each.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { obtainChromium } from './obtain-chromium.mjs';
import { obtainCodeServer } from './obtain-code-server.mjs';
import { obtainWine } from './obtain-wine.mjs';
import { MissingProgram, npmRun, projectRoot } from './programs.mjs';

const outcomes = [];

function step(script) {
  console.log(`\n> npm run ${script}`);
  const passed = npmRun(script);
  outcomes.push(`${passed ? 'passed ' : 'FAILED '} ${script}`);
  if (!passed) process.exitCode = 1;
}

/** Why the tests that need these programs cannot run here, if they cannot. */
function obstacleTo(...obtainers) {
  try {
    for (const obtain of obtainers) obtain();
  } catch (error) {
    if (error instanceof MissingProgram) return error.message;
    throw error;
  }
}

function skipEndToEnd(reason) {
  const files = readdirSync(join(projectRoot, 'test/e2e')).filter((name) => name.endsWith('.test.ts'));
  outcomes.push(`SKIPPED test:e2e (${files.join(', ')})`, reason);
  if (process.env.CI) {
    outcomes.push('CI is set, so skipping them is a failure.');
    process.exitCode = 1;
  }
}

for (const script of ['lint', 'types', 'build', 'test:unit']) step(script);
const withoutWine = obstacleTo(obtainWine);
if (withoutWine) outcomes.push('SKIPPED test:windows', withoutWine);
else step('test:windows');
const obstacle = obstacleTo(obtainCodeServer, obtainChromium);
if (obstacle) skipEndToEnd(obstacle);
else step('test:e2e');
console.log(`\n${outcomes.join('\n')}`);
