import { useBench } from "../app.ts";
import { type Task, useJob } from "../engine/use-job.ts";
import { Command, Status } from "../parts/Answer.tsx";
import { RuleList } from "../parts/messages.tsx";
import { command } from "../text/command.ts";
import { bits, counted, grouped, rounded } from "../text/numbers.ts";

/** Longer counts are also given as a power of ten. */
const SHORT_DIGITS = 15;

/** `line` is that of a mistake which the editor shows. */
export function Count({ reading, line }: { reading: Task; line: number | undefined }) {
  const { lanes, space, counting, chosen, outline, facts, model, change } = useBench();
  const isEmpty = counting.answer === "0";
  const conflict = useJob(lanes.count, "conflict", space && isEmpty ? { space } : null).answer;
  const count = counting.failure || counting.status === "stopped" ? undefined : counting.latest;
  const [one, many] = chosen.up_to.length > 0 ? ["class", "classes"] : ["position", "positions"];
  const isLong = count !== undefined && count.length > SHORT_DIGITS;

  return (
    <>
      <h2>{outline.name ?? "Untitled"}</h2>
      {outline.about && <p class="about">{outline.about}</p>}
      <p class="total" aria-busy={counting.status !== "done"} aria-live="polite">
        <output aria-label="Count" class={isLong ? "long" : ""}>
          {count === undefined ? "…" : grouped(count).replaceAll(",", ",\u200b")}
        </output>
        {count !== undefined && (
          <span class="faint">
            {count === "1" ? one : many}
            {isLong && ` · about ${rounded([count, "1"])}`} · {counted(bits(count), "bit")}
            {facts?.deals_copies && " · copies count as one, so see Odds for chances"}
          </span>
        )}
      </p>
      {line === undefined ? (
        <Status task={reading} doing="Reading" />
      ) : (
        <p class="message mistake see-model">The model has a mistake in line {line}.</p>
      )}
      {reading.failure?.wants_preserved && (
        <button onClick={() => change({ upTo: ["preserved"] })}>
          Use the symmetries that hold
        </button>
      )}
      <Status task={counting} doing="Counting" />
      {conflict && <RuleList title="No position keeps all of these:" rules={conflict} />}
      <Command line={command("count", model, chosen)} />
    </>
  );
}
