import { wrap } from 'comlink';
import type { Area, Arguments, call, Method, Result } from '../../engine/areas';
import EngineWorker from '../../engine/worker?worker';

/** One worker that runs the engine. Ending it is the only way to stop a computation. */
export class EngineClient {
  private readonly worker = new EngineWorker();
  private readonly remote = wrap<typeof call>(this.worker);
  private readonly pending = new Set<(reason: Error) => void>();
  private endedBy: Error | undefined;

  constructor(public onCrash?: (reason: Error) => void) {
    this.worker.addEventListener('error', ({ message }) => {
      const reason = new Error(`The engine stopped: ${message ?? 'its code did not load'}.`);
      this.end(reason);
      this.onCrash?.(reason);
    });
  }

  get hasEnded(): boolean {
    return this.endedBy !== undefined;
  }

  call<A extends Area, M extends Method<A>>(
    area: A,
    method: M,
    ...args: Arguments<A, M>
  ): Promise<Result<A, M>> {
    if (this.endedBy) return Promise.reject(this.endedBy);
    return new Promise((resolve, reject) => {
      this.pending.add(reject);
      void (this.remote(area, method, ...args) as Promise<Result<A, M>>)
        .then(resolve, reject)
        .finally(() => this.pending.delete(reject));
    });
  }

  /** For what must end with it. */
  onEnd(listener: () => void): void {
    this.pending.add(listener);
  }

  /** Calls that are under way fail with `reason`. */
  end(reason: Error): void {
    this.endedBy = reason;
    this.worker.terminate();
    for (const reject of this.pending) reject(reason);
    this.pending.clear();
  }
}
