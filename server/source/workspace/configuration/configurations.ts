import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { memoised } from '../../../collections';
import { CONFIGURATION_FILE, type Diagnostic } from '../../../protocol/diagnostics';
import { Lines } from '../../index/lines';
import { readSource } from '../files';
import { PathPatterns } from '../path-patterns';
import { parseSettings } from './parse';
import { DEFAULT_SETTINGS, type Settings } from './schema';

/** The `rule` of a diagnostic about a configuration file. It cannot be turned off. */
export const INVALID_CONFIGURATION = 'invalid-configuration';

export const isConfigurationFile = (path: string): boolean => basename(path) === CONFIGURATION_FILE;

export class Configuration {
  /** Equal for configurations under which the same source means the same. */
  readonly markupKey: string;
  private readonly excluded?: PathPatterns;

  constructor(
    readonly settings: Settings,
    readonly file?: string,
    readonly mistakes: Diagnostic[] = [],
  ) {
    this.markupKey = JSON.stringify([settings.markup, settings.threads]);
    if (file === undefined || settings.exclude.length === 0) return;
    const patterns = settings.exclude.map((each) => each.replaceAll('\\', '/').replace(/^(!?)\.\//, '$1/'));
    this.excluded = new PathPatterns(dirname(file)).with(dirname(file), patterns);
  }

  excludes(path: string, isFolder = false): boolean {
    return this.excluded?.matches(path, isFolder) ?? false;
  }
}

const NO_CONFIGURATION = new Configuration(DEFAULT_SETTINGS);

/** Finds the configuration of each file: the nearest above it, as the editor has it or else as it is on disk. */
export class Configurations {
  private readonly byFolder = new Map<string, Configuration>();
  private readonly unsaved = new Map<string, string>();
  /** The last valid settings apply while a file has a mistake, so that warnings do not come and go as it is typed. */
  private readonly lastValid = new Map<string, Settings>();

  of(path: string): Configuration {
    return isAbsolute(path) ? this.inFolder(dirname(path)) : NO_CONFIGURATION;
  }

  inFolder(folder: string): Configuration {
    return memoised(this.byFolder, folder, () => {
      const parent = dirname(folder);
      return this.load(folder) ?? (parent === folder ? NO_CONFIGURATION : this.inFolder(parent));
    });
  }

  /** Those that were asked for since the last `forget`, and those that are open in the editor. */
  inUse(): Configuration[] {
    const open = [...this.unsaved.keys()].map((file) => this.of(file));
    return [...new Set([...this.byFolder.values(), ...open])].filter(({ file }) => file !== undefined);
  }

  setUnsaved(file: string, text: string | undefined): void {
    if (text === undefined) this.unsaved.delete(file);
    else this.unsaved.set(file, text);
  }

  forget(): void {
    this.byFolder.clear();
  }

  private load(folder: string): Configuration | undefined {
    const file = join(folder, CONFIGURATION_FILE);
    if (!this.unsaved.has(file) && !existsSync(file)) {
      this.lastValid.delete(file);
      return undefined;
    }
    const source = this.unsaved.get(file) ?? readSource(file);
    const { settings, mistakes } =
      typeof source === 'string'
        ? parseSettings(source)
        : { mistakes: [{ span: { start: 0, end: 0 }, message: `The file is ${source.reason}.` }] };
    if (settings) this.lastValid.set(file, settings);

    const lines = new Lines(typeof source === 'string' ? source : '');
    const diagnostics = mistakes.map(({ span, message }): Diagnostic => {
      const [start, end] = [lines.positionAt(span.start), lines.positionAt(span.end)];
      return { rule: INVALID_CONFIGURATION, severity: 'error', message, file, start, end, related: [] };
    });
    return new Configuration(this.lastValid.get(file) ?? DEFAULT_SETTINGS, file, diagnostics);
  }
}
