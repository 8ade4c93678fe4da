import { useEffect, useRef, useState } from "preact/hooks";
import type { Lane, Ticket } from "./lane.ts";
import type { Answer, Failure, Input, Job, Progress } from "./protocol.ts";
import { request } from "./protocol.ts";

/** A pause in typing. */
const PAUSE_MS = 150;

export interface Task<T = unknown> {
  status: "idle" | "working" | "done" | "failed" | "stopped";
  /** The answer to the present question, once there is one. */
  answer: T | undefined;
  /** The last answer, which may be to an earlier question. */
  latest: T | undefined;
  failure: Failure | undefined;
  progress: Progress | undefined;
  stop: () => void;
  resume: () => void;
}

interface News {
  request: string;
  status: Task["status"];
  failure?: Failure;
  progress?: Progress;
}

/** Keeps a job's answer up to date with its input. Without an input it rests. */
export function useJob<J extends Job>(
  lane: Lane,
  job: J,
  input: Input<J> | null,
  { atOnce = false } = {},
): Task<Answer<J>> {
  const asked = input && request(job, input);
  const [news, setNews] = useState<News>();
  const [attempt, setAttempt] = useState(0);
  const latest = useRef<Answer<J> | undefined>(undefined);
  const withdraw = useRef(() => {});

  useEffect(() => {
    if (asked === null) return;
    const ticket: Ticket = {
      request: asked,
      subject: subjectOf(job, input) ?? asked,
      onProgress: (progress) => setNews({ request: asked, status: "working", progress }),
      onEnd: (outcome) => {
        if ("failure" in outcome) return setNews({ request: asked, status: "failed", ...outcome });
        latest.current = outcome.answer as Answer<J>;
        setNews({ request: asked, status: "done" });
      },
    };
    const pause = setTimeout(() => lane.submit(ticket), atOnce ? 0 : PAUSE_MS);
    withdraw.current = () => {
      clearTimeout(pause);
      lane.withdraw(ticket);
    };
    return () => {
      withdraw.current();
      setNews(undefined);
    };
  }, [lane, asked, attempt]);

  const current = news?.request === asked ? news : undefined;
  const status = asked === null ? "idle" : (current?.status ?? "working");
  return {
    status,
    answer: status === "done" ? latest.current : undefined,
    latest: latest.current,
    failure: current?.failure,
    progress: current?.progress,
    stop: () => {
      withdraw.current();
      setNews({ request: asked ?? "", status: "stopped" });
    },
    resume: () => setAttempt(attempt + 1),
  };
}

/** Another seed or index needs the same compile, which should then go on. */
function subjectOf(job: Job, input: object | null) {
  const sharesCompile = job === "sample" || job === "unrank" || job === "rank";
  return sharesCompile && input && "space" in input ? job + JSON.stringify(input.space) : null;
}
