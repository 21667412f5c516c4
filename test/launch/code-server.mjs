import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  'security.workspace.trust.startupPrompt': 'never',
};
const SERVE_FLAGS = ['--disable-telemetry', '--disable-update-check'];
/** These would override the address or the password, or hand over to the editor that owns the terminal. */
const OVERRIDING_VARIABLES = /^(PORT|(HASHED_)?PASSWORD|LOG_LEVEL|CODE_SERVER_.*|VSCODE_.*)$/;

const environment = () => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OVERRIDING_VARIABLES.test(name))),
  EXTENSIONS_GALLERY: '{}',
});

/** Installs `vsix` into `extensions/` of `dataFolder`. A copy of that folder serves another data folder too. */
export async function installExtension({ command, vsix, dataFolder }) {
  const [program, ...args] = [...command, ...(await prepareData(dataFolder))];
  await promisify(execFile)(program, [...args, '--install-extension', vsix], { env: environment() });
}

/**
 * Serves VS Code on a free loopback port, with the state and the extensions in `dataFolder`.
 * Its address opens `folder`, if there is one. Only tests go without a `password`,
 * or leave a folder in Restricted Mode.
 */
export async function startCodeServer({ command, dataFolder, folder, password, settings, restricted }) {
  const [program, ...args] = [...command, ...(await prepareData(dataFolder, password, settings))];
  const trust = restricted ? [] : ['--disable-workspace-trust'];
  const serve = [...args, ...SERVE_FLAGS, ...trust, ...(folder ? [folder] : [])];
  const server = spawn(program, serve, { env: environment(), detached: true, stdio: 'pipe' });
  const exited = once(server, 'exit');
  endWithThisProcess(server);
  const address = await listeningAddress(server);
  async function stop() {
    endProcessGroup(server);
    await exited;
  }
  return { address, exited, stop };
}

/** Writes the configuration and the user's settings, and returns the flags that point at them. */
async function prepareData(folder, password, settings) {
  const config = join(folder, 'config.yaml');
  const auth = password ? { auth: 'password', password } : { auth: 'none' };
  // A remote window takes the settings of the scope `machine` only from the second.
  for (const scope of ['User', 'Machine']) {
    await mkdir(join(folder, scope), { recursive: true });
    await writeFile(join(folder, scope, 'settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  }
  await writeFile(config, JSON.stringify({ 'bind-addr': '127.0.0.1:0', ...auth }), { mode: 0o600 });
  return ['--config', config, '--user-data-dir', folder, '--extensions-dir', join(folder, 'extensions')];
}

function listeningAddress(server) {
  return new Promise((resolve, reject) => {
    let log = '';
    function read(chunk) {
      log += chunk;
      const address = /listening on (http:\S+)\s/.exec(log)?.[1];
      if (address) resolve(address);
    }
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('close', () => reject(new Error(`code-server ended before it listened:\n${log}`)));
  });
}

/** The server has a process group of its own, which Ctrl+C does not reach. */
function endWithThisProcess(server) {
  const end = () => endProcessGroup(server);
  // A test worker may not call process.exit, so this lets the signal take its default course.
  function interrupt(signal) {
    end();
    process.removeAllListeners(signal).kill(process.pid, signal);
  }
  process.prependListener('exit', end);
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  server.on('exit', () => {
    end();
    process.off('exit', end);
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  });
}

/** Ends the server with its extension host and all that the extension has started. */
function endProcessGroup(server) {
  try {
    process.kill(-server.pid, 'SIGKILL');
  } catch {
    // The group is gone already, or this is Windows, which has none.
    server.kill();
  }
}
