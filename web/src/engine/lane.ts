// The engine cannot hear anything while it works, so a job is stopped by ending its worker.
// Each lane has a worker of its own, so that no long job holds up or ends another kind.

import wholeAddress from "../../engine/enumera.wasm?url";
import spacesAddress from "../../engine/spaces.wasm?url";
import type { Answer, Input, Job, Outcome, Progress } from "./protocol.ts";
import { request } from "./protocol.ts";

/** How long a job that nobody awaits may go on. If it ends by then, its worker keeps what it has compiled. */
const GRACE_MS = 300;

type Engine = () => Promise<WebAssembly.Module>;

async function download(address: string) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.status} ${response.statusText}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Fetches an engine when it is first needed, and again if that has failed. */
function onDemand(address: string): Engine {
  let compiled: Promise<WebAssembly.Module> | null = null;
  return () =>
    (compiled ??= download(address).catch((error: unknown) => {
      compiled = null;
      throw error;
    }));
}

// The first load stays small: only the lanes of a game fetch the engine that can play.
const spacesEngine = onDemand(spacesAddress);
const wholeEngine = onDemand(wholeAddress);

export interface Ticket {
  request: string;
  /** Jobs with one subject begin with the same long work. */
  subject: string;
  onProgress: (progress: Progress) => void;
  onEnd: (outcome: Outcome) => void;
}

export class Lane {
  private worker: Worker | null = null;
  /** Settles once the worker has been sent its engine, which must come before any request. */
  private started = Promise.resolve();
  private running: Ticket | null = null;
  private isAbandoned = false;
  private waiting: Ticket[] = [];
  private grace?: ReturnType<typeof setTimeout>;

  constructor(private readonly engine: Engine) {}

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
    if (!this.running) return;
    const { request } = this.running;
    const worker = (this.worker ??= this.spawn());
    void this.started.then(() => worker.postMessage(request));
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
    this.started = this.engine().then(
      (module) => worker.postMessage(module),
      (error: unknown) =>
        hear({ failure: { message: `cannot load the engine: ${String(error)}`, is_fatal: true } }),
    );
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
  await spacesEngine();
  const lane = () => new Lane(spacesEngine);
  const playing = { board: new Lane(wholeEngine), solver: new Lane(wholeEngine) };
  return { editor: lane(), count: lane(), view: lane(), gallery: lane(), ...playing };
}

export type Lanes = Awaited<ReturnType<typeof openLanes>>;
