import { useLayoutEffect, useState } from 'preact/hooks';

/** State that lives outside the components. Each update makes a new object, so changes show by identity. */
export class Store<State extends object> {
  private readonly listeners = new Set<() => void>();
  private announced?: State;

  constructor(private current: State) {}

  get state(): Readonly<State> {
    return this.current;
  }

  update(change: Partial<State>): void {
    this.current = { ...this.current, ...change };
    this.announced = this.current;
    for (const listener of this.listeners) listener();
  }

  /**
   * Like `update`, for a change that comes between animation frames. If the next frame brings its own, both are
   * drawn as one.
   */
  updateByNextFrame(change: Partial<State>): void {
    this.current = { ...this.current, ...change };
    requestAnimationFrame(() => this.announced === this.current || this.update({}));
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

/** Renders the calling component again whenever `store` changes. */
export function useStore<State extends object>(store: Store<State>): Readonly<State> {
  const [, setSeen] = useState(store.state);
  useLayoutEffect(() => {
    setSeen(store.state);
    return store.subscribe(() => setSeen(store.state));
  }, [store]);
  return store.state;
}
