import { expect, test } from 'vitest';
import { activationEvents } from '../../../package.json';
import { FRONT_ENDS } from '../../../server/source/index/front-ends';

// The language client sends the server only documents of the languages that activate the extension.
test('the extension is activated by exactly the languages that have a front end', () => {
  const needed = FRONT_ENDS.flatMap(({ languageIds }) => languageIds).map((id) => `onLanguage:${id}`);
  expect(new Set(activationEvents.filter((event) => event.startsWith('onLanguage:')))).toEqual(
    new Set(needed),
  );
});
