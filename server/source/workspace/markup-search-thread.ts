import { parentPort } from 'node:worker_threads';
import type { MarkupSearch, MarkupSearchReply } from '../../protocol/markup-search';
import { hasMarkup } from './markup-search';
import { READABLE_FILES } from './watched-paths';

const reply = (message: MarkupSearchReply): void => parentPort!.postMessage(message);

reply({ watch: READABLE_FILES });
parentPort!.on('message', (search: MarkupSearch) => {
  void hasMarkup(search).then((found) => {
    if (found) reply({ found });
  });
});
