// `npm test`: every check of the project, with a closing line for each.
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { obtainChromium } from './obtain-chromium.mjs';
import { obtainCodeServer } from './obtain-code-server.mjs';
import { obtainDotnet } from './obtain-dotnet.mjs';
import { obtainWine } from './obtain-wine.mjs';
import { MissingProgram, projectRoot } from './programs.mjs';

const outcomes = [];

async function step(script) {
  console.log(`\n> npm run ${script}`);
  const start = performance.now();
  const child = spawn('npm', ['run', '--silent', script], { cwd: projectRoot, stdio: 'inherit' });
  const [status] = await once(child, 'exit');
  const seconds = Math.round((performance.now() - start) / 1000);
  outcomes.push(`${status === 0 ? 'passed ' : 'FAILED '} ${script} (${seconds} s)`);
  if (status !== 0) process.exitCode = 1;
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

// The linter keeps one core busy for as long as the installations and the next three steps take on another.
const linting = step('lint');
const withoutEditor = obstacleTo(obtainCodeServer, obtainChromium);
const withoutWine = obstacleTo(obtainWine);
// The tests that need it report themselves as skipped.
obstacleTo(obtainDotnet);
await step('types');
await step('build');
if (withoutWine) outcomes.push('SKIPPED test:windows', withoutWine);
else await step('test:windows');
await linting;

// Each of these uses every core.
await step('test:unit');
if (withoutEditor) skipEndToEnd(withoutEditor);
else await step('test:e2e');
console.log(`\n${outcomes.join('\n')}`);
