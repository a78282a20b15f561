/** A result that is worked out once for all who ask at a time, and kept unless it fails. */
export class SharedResult<Value> {
  readonly #make: (signal?: AbortSignal) => Promise<Value>;
  #attempt: { readonly value: Promise<Value>; readonly signal: AbortSignal | undefined } | undefined;

  constructor(make: (signal?: AbortSignal) => Promise<Value>) {
    this.#make = make;
  }

  async get(signal?: AbortSignal): Promise<Value> {
    this.#attempt ??= { value: this.#make(signal), signal };
    const attempt = this.#attempt;
    try {
      return await attempt.value;
    } catch (error) {
      if (this.#attempt === attempt) this.forget();
      // The caller who started it gave up; this one has not.
      if (attempt.signal?.aborted && !signal?.aborted) return this.get(signal);
      throw error;
    }
  }

  forget(): void {
    this.#attempt = undefined;
  }
}
