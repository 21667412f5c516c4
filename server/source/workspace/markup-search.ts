/** Tells whether there is anything to check, at far less cost than a language server. */

import { sep } from 'node:path';
import { MarkupFinder } from '../index/markup-finder';
import type { MarkupSearch } from '../../protocol/markup-search';
import { frontEndFor } from '../index/front-ends';
import { Configurations, isConfigurationFile } from './configuration/configurations';
import { DEFAULT_SETTINGS } from './configuration/schema';
import { readSource } from './files';
import { SourceTree } from './source-tree';
import { type SuspectedMarkup, suspectedMarkupIn } from '../index/suspected-markup/finder';
import { proposalsFor } from './unfollowed/proposals';
import { PACKAGE_FOLDERS } from './walk';

const NO_KNOWLEDGE = {
  isFollowed: () => false,
  configurationOf: () => ({ path: '', settings: DEFAULT_SETTINGS }),
};

export async function hasMarkup({ paths = [], document }: MarkupSearch): Promise<boolean> {
  const configurations = new Configurations();
  // A configuration may name any function as markup, and may have mistakes of its own.
  const isConfigured = (path: string): boolean =>
    isConfigurationFile(path) || configurations.of(path).file !== undefined;
  const suspectedMarkup = new Map<string, SuspectedMarkup>();
  function settles(path: string, source: ReturnType<typeof readSource>, languageId?: string): boolean {
    if (isConfigured(path)) return true;
    const language = frontEndFor(path, languageId)?.language;
    if (!language || typeof source !== 'string') return false;
    const found = suspectedMarkupIn(source, language);
    if (found) suspectedMarkup.set(path, found);
    return MarkupFinder.of(language).findsIn(source);
  }
  // Suspected markup also starts the language server, which then tells the user that it cannot be followed.
  const isBlind = (): boolean => proposalsFor(suspectedMarkup, NO_KNOWLEDGE).length > 0;

  if (document) return settles(document.path, document.text, document.languageId) || isBlind();
  const own = paths.filter((path) => !path.split(sep).some((name) => PACKAGE_FOLDERS.has(name)));
  if (own.some(isConfigurationFile)) return true;
  const { files } = await SourceTree.list(own, configurations);
  return [...files].some((path) => settles(path, readSource(path))) || isBlind();
}
