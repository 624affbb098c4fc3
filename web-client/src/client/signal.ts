/** An event emitter with one kind of event. */
export class Signal<T = void> {
  private readonly listeners = new Set<(value: T) => void>();

  /** Calls `listener` each time, until the function that this returns is called. */
  listen(listener: (value: T) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** The next value. */
  next(): Promise<T> {
    return new Promise((resolve) => {
      const stop = this.listen((value) => {
        stop();
        resolve(value);
      });
    });
  }

  emit(value: T): void {
    for (const listener of this.listeners) listener(value);
  }
}
