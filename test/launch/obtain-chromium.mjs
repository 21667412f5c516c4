import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { installWithApt } from './apt.mjs';
import { findOnPath, MissingProgram, run } from './programs.mjs';

/** Chromium without a browser's own interface, with which an editor starts in two thirds of the time. */
const HEADLESS_SHELL = 'chromium-headless-shell';
const NAMES = [
  HEADLESS_SHELL,
  'chromium',
  'google-chrome',
  'google-chrome-stable',
  'chromium-browser',
  'microsoft-edge',
];
const WINDOWS_ROOTS = ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'];
const USUAL_PLACES = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge',
  ...WINDOWS_ROOTS.flatMap((name) => process.env[name] ?? []).flatMap((root) => [
    join(root, 'Google/Chrome/Application/chrome.exe'),
    join(root, 'Microsoft/Edge/Application/msedge.exe'),
  ]),
  chromium.executablePath(),
];

/** The path of a Chromium-based browser, installed now if there is none. */
export function obtainChromium() {
  const chosen = process.env.GPU_ZONES_CHROMIUM;
  if (chosen) {
    if (existsSync(chosen)) return chosen;
    throw new MissingProgram(`GPU_ZONES_CHROMIUM names ${chosen}, which does not exist.`);
  }

  const browser = find() ?? installFromDebian() ?? installWithPlaywright();
  if (browser) return browser;
  throw new MissingProgram('Chromium could not be installed. Put it on PATH, or set GPU_ZONES_CHROMIUM.');
}

const find = () => findOnPath(...NAMES) ?? USUAL_PLACES.find((path) => existsSync(path));

function installFromDebian() {
  installWithApt(HEADLESS_SHELL, 'fonts-dejavu-core');
  if (!find()) installWithApt('chromium', 'fonts-dejavu-core');
  return find();
}

function installWithPlaywright() {
  console.log('Installing Chromium with Playwright');
  run('npm', ['exec', '--no', '--', 'playwright-core', 'install', '--no-shell', 'chromium']);
  return find();
}
