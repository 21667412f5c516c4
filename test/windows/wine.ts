import { spawnSync } from 'node:child_process';
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { obtainWine } from '../launch/obtain-wine.mjs';

const TIMEOUT_MS = 150_000;

/** A Windows of its own, with a drive `C:`, and a share `\\nas\share` that is a local folder too. */
export class Wine {
  private readonly programs = obtainWine();
  private readonly prefix = mkdtempSync(join(tmpdir(), 'gpu-zones-wine-'));
  private readonly env = {
    ...process.env,
    WINEPREFIX: this.prefix,
    WINEDEBUG: '-all',
    // It would offer to download .NET and a browser, and add entries to the desktop's menu.
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  };
  readonly drive = join(this.prefix, 'drive_c');
  readonly share = join(this.prefix, 'dosdevices/unc/nas/share');

  constructor() {
    spawnSync(this.programs.wine, ['winecfg', '-v', 'win10'], {
      env: this.env,
      stdio: 'ignore',
      timeout: TIMEOUT_MS,
    });
  }

  write(folder: string, files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
  }

  /** As `subst` does. */
  addDrive(letter: string, folder: string) {
    symlinkSync(folder, join(this.prefix, `dosdevices/${letter}:`));
  }

  node(args: string[], cwd = this.drive) {
    // Node cannot use a pipe that comes from outside Wine.
    const files = ['stdout', 'stderr'].map((name) => join(this.prefix, name));
    const outputs = files.map((file) => openSync(file, 'w'));
    const { status } = spawnSync(this.programs.wine, [this.programs.node, ...args], {
      cwd,
      env: this.env,
      stdio: ['ignore', ...outputs],
      timeout: TIMEOUT_MS,
    });
    outputs.forEach((output) => closeSync(output));
    const [stdout, stderr] = files.map((file) => readFileSync(file, 'utf8'));
    return { status, stdout, stderr };
  }

  remove() {
    // Only the server of this prefix, which would otherwise write into it for some seconds more.
    spawnSync('wineserver', ['--kill'], { env: this.env });
    rmSync(this.prefix, { recursive: true, force: true, maxRetries: 3 });
  }
}
