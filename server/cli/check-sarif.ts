/** SARIF 2.1.0, as GitHub code scanning reads it. */

import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { displayName, version } from '../../package.json';
import type { Location, Severity } from '../protocol/diagnostics';
import { lineOf, unfollowedCalls } from '../protocol/unfollowed';
import { RULES } from '../source/rules/rules';
import type { Report } from '../source/workspace/report';
import { shown } from './check-output';
import { fingerprintsOf } from './fingerprints';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note', hint: 'note' };
const SOURCE_ROOT = '%SRCROOT%';

/** @param all The report before a baseline was applied, so that a baseline changes no fingerprint. */
export function checkSarif(report: Report, all = report, properties?: object): object {
  const fingerprints = fingerprintsOf(all);
  const results = report.diagnostics.map((each) => ({
    ruleId: each.rule,
    ruleIndex: RULES.findIndex(({ id }) => id === each.rule),
    level: LEVELS[each.severity],
    // GitHub shows a related location only where the message links to it.
    message: {
      text: [
        plain(each.message),
        ...each.related.map(({ message }, at) => `[${plain(message)}](${at + 1})`),
      ].join('\n'),
    },
    locations: [locationOf(each)],
    relatedLocations: each.related.map((other, at) => ({
      id: at + 1,
      ...locationOf(other),
      message: { text: plain(other.message) },
    })),
    partialFingerprints: fingerprints[all.diagnostics.indexOf(each)],
  }));
  const rules = RULES.map(({ id, description }) => ({
    id,
    shortDescription: { text: description },
    fullDescription: { text: description },
    help: {
      text: `${description} To silence one line, write above it: // gpu-zones-disable-next-line ${id}`,
    },
    properties: { tags: ['correctness', 'gpu'] },
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: displayName, semanticVersion: version, rules } },
        originalUriBaseIds: { [SOURCE_ROOT]: { uri: pathToFileURL(`.${sep}`).href } },
        columnKind: 'utf16CodeUnits',
        results,
        invocations: invocationsOf(report),
        properties,
      },
    ],
  };
}

/** What could not be followed is no result, and must not pass for a clean run either. */
function invocationsOf({ unfollowed }: Report): object[] | undefined {
  if (unfollowed.length === 0) return undefined;
  const toolConfigurationNotifications = unfollowed.map((each) => {
    const advice = `Add ${lineOf(each.entry)} to "markup" in ${shown(each.configuration)}.`;
    return {
      level: 'warning',
      message: { text: plain(`${unfollowedCalls([each])}. ${advice}`) },
      locations: [locationOf({ file: each.file, start: each, end: { ...each, column: each.column + 1 } })],
    };
  });
  return [{ executionSuccessful: true, toolConfigurationNotifications }];
}

/** In a message, brackets make a link and braces a placeholder. A zone's name must become neither. */
const plain = (text: string): string => text.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&');

function locationOf({ file, start, end }: Location): object {
  const path = shown(file);
  // On Windows, a file on another drive has no relative path.
  const artifactLocation = isAbsolute(path)
    ? { uri: pathToFileURL(file).href }
    : { uri: path.split('/').map(encodeURIComponent).join('/'), uriBaseId: SOURCE_ROOT };
  const region = {
    startLine: start.line,
    startColumn: start.column,
    endLine: end.line,
    endColumn: end.column,
  };
  return { physicalLocation: { artifactLocation, region } };
}
