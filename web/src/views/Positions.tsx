import { useBench } from "../app.ts";
import type { Drawn, Space } from "../engine/protocol.ts";
import { useJob } from "../engine/use-job.ts";
import { Answer } from "../parts/Answer.tsx";
import { Choice, CopyButton, SaveButton, Stepper, Switch, TextInput } from "../parts/inputs.tsx";
import { RuleList } from "../parts/messages.tsx";
import { Picture, sizeOf } from "../parts/Picture.tsx";
import { command } from "../text/command.ts";
import { csv } from "../text/files.ts";
import { grouped } from "../text/numbers.ts";
import { MOST_SAMPLES } from "../work/work.ts";

const SHEET_SIZES = [1, 2, 6, 12, 24, MOST_SAMPLES];

export function Positions() {
  const { work, change } = useBench();
  return (
    <>
      <Choice
        label="Which positions"
        options={{ random: "At random", index: "By index", paste: "Paste one" }}
        chosen={work.pick}
        onChange={(pick) => change({ pick })}
      />
      {work.pick === "random" && <AtRandom />}
      {work.pick === "index" && <ByIndex />}
      {work.pick === "paste" && <Pasted />}
    </>
  );
}

function AtRandom() {
  const { lanes, work, change, space, chosen, facts, model, stem } = useBench();
  const { seed, n } = work;
  const isFair = facts?.deals_fairly === true;
  const choice = facts?.deals_copies ? work.weighted : null;
  const weighted = choice ?? isFair;
  // Classes have no weights.
  const dealt = (space: Space) => (choice ? { ...space, up_to: [] } : space);
  const input = space && { space: dealt(space), seed, n, weighted: choice };
  const task = useJob(lanes.view, "sample", input);
  const dealing = weighted === isFair ? [] : [weighted ? "--weighted" : "--uniform"];
  const options = ["-n", String(n), "--seed", seed, ...dealing];
  return (
    <>
      <div class="flow">
        <span class="label">Seed</span>
        <Stepper label="Seed" text={seed} least={0n} onChange={(seed) => change({ seed })} />
        <button onClick={() => change({ seed: String(Math.floor(Math.random() * 1e6)) })}>
          Shuffle
        </button>
        <select
          aria-label="How many"
          value={n}
          onChange={(it) => change({ n: Number(it.currentTarget.value) })}
        >
          {[...new Set([...SHEET_SIZES, n])].map((size) => (
            <option key={size} value={size}>
              Draw {size}
            </option>
          ))}
        </select>
        {facts?.deals_copies && (
          <Switch isOn={weighted} onChange={(weighted) => change({ weighted })}>
            As a fair shuffle deals them
          </Switch>
        )}
      </div>
      <Answer
        task={task}
        doing="Drawing"
        command={command("sample", model, dealt(chosen), { options })}
      >
        {({ positions, sheet }) => (
          <>
            <div class="sheet" style={{ "--panel": `${sizeOf(positions[0]?.svg ?? "").width}px` }}>
              {positions.map(({ text, svg }, number) => (
                <button
                  key={number}
                  title="Find its index"
                  onClick={() => change({ pick: "paste", position: text, format: "text" })}
                >
                  <Picture svg={svg} label="" zoom={1.2} />
                  <code>{text}</code>
                </button>
              ))}
            </div>
            <div class="flow">
              <SaveButton file={`${stem}-samples.svg`} contents={() => sheet} />
              <SaveButton
                file={`${stem}-samples.csv`}
                contents={() => csv([["position"], ...positions.map(({ text }) => [text])])}
              />
            </div>
          </>
        )}
      </Answer>
    </>
  );
}

function OnePosition({ position: { text, svg } }: { position: Drawn }) {
  const { stem } = useBench();
  return (
    <>
      <Picture svg={svg} label={text} zoom={1.8} />
      <div class="flow">
        <output aria-label="Position as text">
          <code>{text}</code>
        </output>
        <CopyButton text={text} label="Copy position" />
        <SaveButton file={`${stem}.svg`} contents={() => svg} />
      </div>
    </>
  );
}

function ByIndex() {
  const { lanes, work, change, space, counting, chosen, model } = useBench();
  const { index } = work;
  const task = useJob(lanes.view, "unrank", space && { space, index }, { atOnce: true });
  const count = counting.answer;
  const last = count === undefined || count === "0" ? undefined : BigInt(count) - 1n;
  return (
    <>
      <div class="flow">
        <span class="label">Index</span>
        <Stepper
          label="Index"
          text={index}
          value={task.answer?.index}
          least={0n}
          most={last}
          onChange={(index) => change({ index })}
        />
        <button onClick={() => change({ index: "0" })}>First</button>
        <button disabled={last === undefined} onClick={() => change({ index: String(last) })}>
          Last
        </button>
      </div>
      <Answer
        task={task}
        doing="Indexing"
        command={command("unrank", model, chosen, { argument: index })}
      >
        {({ position }) => <OnePosition position={position} />}
      </Answer>
    </>
  );
}

function Pasted() {
  const { lanes, work, change, space, chosen, facts, model } = useBench();
  const { position, typed } = work;
  const format = facts?.formats.includes(work.format) ? work.format : "text";
  const isGiven = position.trim() !== "";
  const task = useJob(
    lanes.view,
    "rank",
    space && isGiven ? { space, position, format, typed } : null,
  );
  const name = task.answer?.index === null ? "explain" : "rank";
  const options = format === "text" ? [] : ["--format", format];
  return (
    <>
      <div class="with-buttons">
        <TextInput
          label="Position"
          hint="a position on one line"
          text={position}
          onChange={(position) => change({ position, typed: true })}
        />
        <select
          aria-label="Notation"
          value={format}
          onChange={(it) => change({ format: it.currentTarget.value })}
        >
          {facts?.formats.map((format) => (
            <option key={format}>{format}</option>
          ))}
        </select>
      </div>
      {!isGiven && (
        <p class="faint">
          You get its index, or the rules that it breaks. To see how positions are written, choose
          one under “At random”.
        </p>
      )}
      {isGiven && (
        <Answer
          task={task}
          doing="Indexing"
          command={command(name, model, chosen, { options, argument: position })}
        >
          {({ position, index, broken }) => (
            <>
              {index === null ? (
                <RuleList title="This position breaks:" rules={broken} />
              ) : (
                <p class="flow">
                  <span class="label">Index</span>
                  <output aria-label="Its index" class="large">
                    {grouped(index)}
                  </output>
                  <button class="small" onClick={() => change({ pick: "index", index })}>
                    Step from here
                  </button>
                </p>
              )}
              <OnePosition position={position} />
            </>
          )}
        </Answer>
      )}
    </>
  );
}
