import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useBench } from "../app.ts";
import type { Progress } from "../engine/protocol.ts";
import type { Task } from "../engine/use-job.ts";
import { save } from "../text/files.ts";
import { CopyButton } from "./inputs.tsx";
import { Mistake } from "./messages.tsx";

/** Quicker work shows no progress, which would only flicker. */
const QUIET_MS = 500;

function inWords({ memory, ply, is_backward }: Progress) {
  const stage = ply === null ? "compiling" : `${is_backward ? "back" : "forward"}, move ${ply}`;
  return `${stage} · ${Math.round(memory / 2 ** 20)} MiB`;
}

function Working({ task, doing }: { task: Task; doing: string }) {
  const [elapsed, setElapsed] = useState(0);
  useEffect(() => {
    const started = performance.now();
    const timer = setInterval(() => setElapsed(performance.now() - started), QUIET_MS);
    return () => clearInterval(timer);
  }, []);
  if (elapsed === 0) return null;
  const { progress } = task;
  const details = [`${Math.floor(elapsed / 1000)} s`, ...(progress ? [inWords(progress)] : [])];
  return (
    <div class="working">
      {progress?.total ? (
        <progress aria-label={doing} value={progress.done} max={progress.total} />
      ) : (
        <progress aria-label={doing} />
      )}
      <span>
        {doing} <span class="faint">{details.join(" · ")}</span>
      </span>
      <button class="small" onClick={task.stop}>
        Stop
      </button>
    </div>
  );
}

/** Progress, or why there is no answer. */
export function Status({ task, doing }: { task: Task; doing: string }) {
  if (task.failure) return <Mistake failure={task.failure} />;
  if (task.status === "working") return <Working task={task} doing={doing} />;
  if (task.status !== "stopped") return null;
  return (
    <div class="working">
      <span role="status">Stopped.</span>
      <button class="small" onClick={task.resume}>
        Run again
      </button>
    </div>
  );
}

export function Command({ line }: { line: string }) {
  const { model, file, work } = useBench();
  return (
    <div class="command">
      <code aria-label="The same on the command line">{line}</code>
      {model === file && (
        <button class="small quiet" title={`Save ${file}`} onClick={() => save(file, work.text)}>
          Save its file
        </button>
      )}
      <CopyButton text={line} label="Copy" />
    </div>
  );
}

interface Props<T> {
  task: Task<T>;
  doing: string;
  command: string;
  children: (answer: T) => ComponentChildren;
}

/** An earlier answer stays in place, dimmed, until the next one comes. */
export function Answer<T>({ task, doing, command, children }: Props<T>) {
  const isShown = task.status !== "failed" && task.status !== "stopped";
  const isStale = task.status !== "done";
  return (
    <>
      <Status task={task} doing={doing} />
      {isShown && task.latest !== undefined && (
        <div class="answer" aria-busy={isStale} inert={isStale}>
          {children(task.latest)}
        </div>
      )}
      <Command line={command} />
    </>
  );
}
