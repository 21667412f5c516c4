import { useLayoutEffect, useState } from 'preact/hooks';
import type { TimelineStore } from './timeline/timeline-store';

/** Asks again whenever `inputs` change. The last answer stays until the next is there, so that nothing flickers. */
export function useAnswer<Result>(
  timeline: TimelineStore,
  ask: () => Promise<Result> | undefined,
  inputs: unknown[],
): Result | undefined {
  const [answer, setAnswer] = useState<Result>();
  useLayoutEffect(() => {
    let wanted = true;
    const asking = ask();
    if (asking) timeline.attempt(asking.then((result) => setAnswer((last) => (wanted ? result : last))));
    return () => {
      wanted = false;
    };
  }, inputs);
  return answer;
}
