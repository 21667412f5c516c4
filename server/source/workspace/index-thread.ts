import { parentPort } from 'node:worker_threads';
import { perform, type Task } from './index-tasks';

parentPort!.on('message', ({ id, tasks }: { id: number; tasks: Task[] }) => {
  void Promise.all(tasks.map(perform)).then((results) => parentPort!.postMessage({ id, results }));
});
