// `npm test`: every check of the project, with a closing line for each.
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import spawn from 'cross-spawn';
import { obtainChromium } from './obtain-chromium.mjs';
import { obtainCodeServer } from './obtain-code-server.mjs';
import { obtainDotnet } from './obtain-dotnet.mjs';
import { obtainWine } from './obtain-wine.mjs';
import { MissingProgram, projectRoot } from './programs.mjs';

const outcomes = [];

async function passes(script, ...args) {
  console.log(`\n> npm run ${script}`);
  const options = { cwd: projectRoot, stdio: 'inherit' };
  const [status] = await once(spawn('npm', ['run', '--silent', script, '--', ...args], options), 'exit');
  return status === 0;
}

async function step(script, run = passes) {
  const start = performance.now();
  const hasPassed = await run(script);
  const seconds = Math.round((performance.now() - start) / 1000);
  outcomes.push(`${hasPassed ? 'passed ' : 'FAILED '} ${script} (${seconds} s)`);
  if (!hasPassed) process.exitCode = 1;
}

/**
 * A busy editor now and then drops a click, while a fault of ours fails both times. The tests of a file build on one
 * another in one editor, so the second try is of the whole file.
 */
async function passesAtSecondTry(script) {
  const results = join(projectRoot, 'node_modules/.cache/e2e-results.json');
  rmSync(results, { force: true });
  if (await passes(script, '--reporter=default', '--reporter=json', `--outputFile.json=${results}`))
    return true;
  if (!existsSync(results)) return false;
  const { testResults } = JSON.parse(readFileSync(results, 'utf8'));
  const failed = testResults.filter(({ status }) => status === 'failed').map(({ name }) => name);
  if (failed.length === 0) return false;
  outcomes.push(`RETRIED ${failed.map((path) => basename(path)).join(', ')}`);
  return passes(script, ...failed);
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
else await step('test:e2e', process.env.CI ? passesAtSecondTry : passes);
console.log(`\n${outcomes.join('\n')}`);
