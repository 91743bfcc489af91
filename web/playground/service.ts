/** A worker that is started when it is first needed, and again after it has failed. */

import { type Remote, wrap } from "comlink";

export class Service<T> {
  readonly #script: string;
  readonly #waiting = new Set<(reason: unknown) => void>();
  #running: { worker: Worker; remote: Remote<T> } | undefined;

  constructor(script: string) {
    this.#script = script;
  }

  call<R>(work: (remote: Remote<T>) => Promise<R>): Promise<R> {
    const { remote } = (this.#running ??= this.#start());
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      work(remote)
        .then(resolve, (reason) => this.#stop(reason))
        .finally(() => this.#waiting.delete(reject));
    });
  }

  #start(): { worker: Worker; remote: Remote<T> } {
    const worker = new Worker(new URL(this.#script, import.meta.url), { type: "module" });
    worker.addEventListener("error", () => this.#stop(new Error(`${this.#script} could not be loaded.`)));
    return { worker, remote: wrap<T>(worker) };
  }

  /** After a trap the module's memory cannot be trusted, so the worker goes, with all that waits for it. */
  #stop(reason: unknown): void {
    this.#running?.worker.terminate();
    this.#running = undefined;
    for (const reject of this.#waiting) reject(reason);
    this.#waiting.clear();
  }
}
