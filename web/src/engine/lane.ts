// The engine cannot hear anything while it works, so a job is stopped by ending its worker.
// Each lane has a worker of its own, so that no long job holds up or ends another kind.

import address from "../../engine/enumera.wasm?url";
import type { Answer, Input, Job, Outcome, Progress } from "./protocol.ts";
import { request } from "./protocol.ts";

/** How long a job that nobody awaits may go on. If it ends by then, its worker keeps what it has compiled. */
const GRACE_MS = 300;

const compiled = fetch(address).then(async (response) => {
  if (!response.ok) throw new Error(`${response.status} ${response.statusText}`);
  return WebAssembly.compile(await response.arrayBuffer());
});

export interface Ticket {
  request: string;
  /** Jobs with one subject begin with the same long work. */
  subject: string;
  onProgress: (progress: Progress) => void;
  onEnd: (outcome: Outcome) => void;
}

export class Lane {
  private worker: Worker | null = null;
  private running: Ticket | null = null;
  private isAbandoned = false;
  private waiting: Ticket[] = [];
  private grace?: ReturnType<typeof setTimeout>;

  constructor(private readonly module: WebAssembly.Module) {}

  submit(ticket: Ticket) {
    this.waiting.push(ticket);
    this.advance();
  }

  ask<J extends Job>(job: J, input: Input<J>): Promise<Outcome<Answer<J>>> {
    return new Promise((resolve) => {
      const onEnd = resolve as Ticket["onEnd"];
      this.submit({ request: request(job, input), subject: job, onProgress: () => {}, onEnd });
    });
  }

  /** Gives up a job, of which nothing more will be heard. */
  withdraw(ticket: Ticket) {
    this.waiting = this.waiting.filter((other) => other !== ticket);
    this.isAbandoned ||= this.running === ticket;
    if (!this.isAbandoned) return;
    clearTimeout(this.grace);
    this.grace = setTimeout(() => {
      if (this.waiting[0]?.subject !== this.running?.subject) this.finish(true);
    }, GRACE_MS);
  }

  private advance() {
    if (this.running) return;
    this.running = this.waiting.shift() ?? null;
    if (this.running) (this.worker ??= this.spawn()).postMessage(this.running.request);
  }

  private spawn() {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const hear = (message: Outcome | { progress: Progress }) => {
      if (worker !== this.worker) return;
      if ("progress" in message) {
        (this.isAbandoned ? this.waiting[0] : this.running)?.onProgress(message.progress);
        return;
      }
      const listener = this.isAbandoned ? null : this.running;
      // WebAssembly never gives memory back.
      const failure = "failure" in message ? message.failure : null;
      this.finish(Boolean(failure?.is_fatal) || Boolean(failure?.too_large));
      listener?.onEnd(message);
    };
    worker.onmessage = ({ data }: MessageEvent<Parameters<typeof hear>[0]>) => hear(data);
    worker.onerror = () => hear({ failure: { message: "cannot start a worker", is_fatal: true } });
    worker.postMessage(this.module);
    return worker;
  }

  private finish(endsWorker: boolean) {
    if (endsWorker) {
      this.worker?.terminate();
      this.worker = null;
    }
    clearTimeout(this.grace);
    [this.running, this.isAbandoned] = [null, false];
    this.advance();
  }
}

export async function openLanes() {
  const module = await compiled;
  const lane = () => new Lane(module);
  return { editor: lane(), count: lane(), view: lane(), solver: lane(), gallery: lane() };
}

export type Lanes = Awaited<ReturnType<typeof openLanes>>;
