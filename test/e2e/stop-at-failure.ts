/** The tests of a file share an editor. After a failure its state is unknown, and each further test would only time out. */

import { beforeEach } from 'vitest';

let hasFailed = false;

beforeEach(({ skip, onTestFailed }) => {
  skip(hasFailed, 'an earlier test of this file has failed');
  onTestFailed(() => void (hasFailed = true));
});
