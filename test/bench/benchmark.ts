/** One row of the table: the product's time for some work, as a share of a peer's. */
export interface Benchmark {
  name: string;
  peer: string;
  /** The greatest ratio that is acceptable. */
  target: number;
  rounds: number;
  /** Does what is not to be timed. Returns the two contestants, or what is missing. */
  prepare(): Promise<Contest | { missing: string }>;
}

export interface Contest {
  product(): unknown;
  peer(): unknown;
}

/** Median milliseconds. The two run in turn, so that a busy machine slows both alike. */
export async function measure(contest: Contest, rounds: number) {
  const times = { product: [], peer: [] };
  for (let round = 0; round < rounds; round++)
    for (const side of ['product', 'peer']) {
      const start = performance.now();
      await contest[side]();
      times[side].push(performance.now() - start);
    }
  return { product: median(times.product), peer: median(times.peer) };
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
