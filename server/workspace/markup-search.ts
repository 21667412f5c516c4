/** Tells whether there is anything to check, at far less cost than a language server. */

import { sep } from 'node:path';
import { Catalogue } from '../markup/catalogue';
import type { Language } from '../markup/dialect';
import { DIALECTS } from '../markup/dialects';
import type { MarkupSearch } from '../protocol/markup-search';
import { frontEndFor } from '../source/front-ends';
import { Configurations, isConfigurationFile } from './configuration/configurations';
import { readSource } from './files';
import { SourceTree } from './source-tree';
import { Vocabulary } from './vocabulary';
import { PACKAGE_FOLDERS } from './walk';

const vocabularies = new Map<Language, Vocabulary>();

export async function hasMarkup({ paths = [], document }: MarkupSearch): Promise<boolean> {
  const configurations = new Configurations();
  // A configuration may name any function as markup, and may have mistakes of its own.
  const isConfigured = (path: string): boolean =>
    isConfigurationFile(path) || configurations.of(path).file !== undefined;
  if (document)
    return isConfigured(document.path) || mentionsMarkup(document.path, document.text, document.languageId);
  const own = paths.filter((path) => !path.split(sep).some((name) => PACKAGE_FOLDERS.has(name)));
  if (own.some(isConfigurationFile)) return true;
  const { files } = await SourceTree.list(own, configurations);
  return [...files].some((path) => isConfigured(path) || mentionsMarkup(path, readSource(path)));
}

function mentionsMarkup(path: string, source: ReturnType<typeof readSource>, languageId?: string): boolean {
  const language = frontEndFor(path, languageId)?.language;
  if (!language || typeof source !== 'string') return false;
  if (!vocabularies.has(language))
    vocabularies.set(language, new Vocabulary(new Catalogue(DIALECTS[language]), language));
  return vocabularies.get(language)!.isMentionedIn(source, {});
}
