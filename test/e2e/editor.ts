import { cp, mkdir, mkdtemp, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type Page } from 'playwright-core';
import { inject } from 'vitest';
import { startCodeServer } from '../launch/code-server.mjs';
import { Workbench } from './workbench';

export const exampleWorkspace = resolve(import.meta.dirname, '../workspace');

const ACTION_TIMEOUT_MS = 45_000;
export const BROWSER_FLAGS = ['--disable-background-networking', '--disable-component-update'];
/** code-server would otherwise compress all of VS Code anew for each window. */
const UNCOMPRESSED = { 'Accept-Encoding': 'identity' };
const THEMES = {
  dark: 'Dark Modern',
  light: 'Light Modern',
  'high-contrast': 'Default High Contrast',
  'high-contrast-light': 'Default High Contrast Light',
};
/** Typed text arrives as it is, and stays unsaved until a test saves it. */
const TEST_SETTINGS = {
  'files.autoSave': 'off',
  'editor.autoClosingBrackets': 'never',
  'editor.autoClosingQuotes': 'never',
  'editor.quickSuggestions': { other: 'off', comments: 'off', strings: 'off' },
  'editor.suggestOnTriggerCharacters': false,
  // A JavaScript file would otherwise have VS Code download packages of types.
  'typescript.disableAutomaticTypeAcquisition': true,
};

export interface EditorOptions {
  /** A folder to copy into the scratch folder. */
  copyOf?: string;
  /** Files to write into the scratch folder, by relative path. */
  files?: Record<string, string | Uint8Array>;
  /** Opens these subfolders of the scratch folder as a multi-root workspace. */
  roots?: string[];
  /** Opens this file of the scratch folder in a window with no folder. */
  loneFile?: string;
  /** Leaves the folder untrusted, in Restricted Mode. */
  restricted?: boolean;
  settings?: Record<string, unknown>;
  theme?: keyof typeof THEMES;
  viewport?: { width: number; height: number };
  deviceScaleFactor?: number;
}

/** A real VS Code with the packaged extension, on a scratch folder of its own. */
export class Editor extends Workbench {
  constructor(
    page: Page,
    readonly folder: string,
    readonly close: () => Promise<void>,
  ) {
    super(page);
  }

  /** The absolute path of a file in the scratch folder. */
  path(name: string) {
    return join(this.folder, name);
  }

  /** The ids of the processes that run one of this editor's bundles, such as `server.js`. Linux only. */
  async processes(bundle: string) {
    const installed = join(this.folder, '../data/extensions');
    const pids: number[] = [];
    for (const pid of (await readdir('/proc')).map(Number).filter(Boolean)) {
      const args = (await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')).split('\0');
      if (args.some((arg) => arg.startsWith(installed) && arg.endsWith(`/dist/${bundle}`))) pids.push(pid);
    }
    return pids;
  }
}

export async function openEditor(options: EditorOptions = {}): Promise<Editor> {
  const { theme = 'dark', viewport = { width: 1400, height: 900 }, deviceScaleFactor } = options;
  const scratch = await mkdtemp(join(inject('runFolder'), 'editor-'));
  const folder = join(scratch, 'workspace');
  await fillFolder(folder, options);
  await cp(inject('extensions'), join(scratch, 'data/extensions'), { recursive: true });

  const server = await startCodeServer({
    command: inject('codeServer'),
    dataFolder: join(scratch, 'data'),
    restricted: options.restricted,
    settings: {
      ...TEST_SETTINGS,
      'workbench.colorTheme': THEMES[theme],
      'gpuZones.runs.folder': join(scratch, 'runs'),
      ...options.settings,
    },
  });
  let browser: Browser | undefined;
  async function close() {
    await Promise.all([browser?.close(), server.stop()]);
  }

  try {
    browser = await chromium.launch({ executablePath: inject('chromium'), args: BROWSER_FLAGS });
    const page = await browser.newPage({ viewport, deviceScaleFactor, extraHTTPHeaders: UNCOMPRESSED });
    page.setDefaultTimeout(ACTION_TIMEOUT_MS);
    await page.goto(
      `${server.address}?${new URLSearchParams(await windowQuery(server.address, folder, options))}`,
    );
    const editor = new Editor(page, folder, close);
    await editor.waitForExtension();
    return editor;
  } catch (error) {
    await close();
    throw error;
  }
}

async function fillFolder(folder: string, { copyOf, files = {} }: EditorOptions) {
  await mkdir(folder);
  if (copyOf) await cp(copyOf, folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  }
}

/** The part of the address that tells VS Code what to open. */
async function windowQuery(address: string, folder: string, { roots, loneFile }: EditorOptions) {
  if (loneFile) {
    const uri = `vscode-remote://${new URL(address).host}${pathToFileURL(join(folder, loneFile)).pathname}`;
    return { ew: 'true', payload: JSON.stringify([['openFile', uri]]) };
  }
  if (roots) {
    const workspace = `${folder}.code-workspace`;
    await writeFile(
      workspace,
      JSON.stringify({ folders: roots.map((root) => ({ path: join(folder, root) })) }),
    );
    return { workspace };
  }
  return { folder };
}
