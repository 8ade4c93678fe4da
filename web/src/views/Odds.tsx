import type { ComponentChildren } from "preact";
import { useBench } from "../app.ts";
import type { Failure, Space } from "../engine/protocol.ts";
import { useJob } from "../engine/use-job.ts";
import { Answer } from "../parts/Answer.tsx";
import { Expression, Expressions } from "../parts/Expressions.tsx";
import { Choice, SaveButton, Switch } from "../parts/inputs.tsx";
import { Warnings } from "../parts/messages.tsx";
import { Picture } from "../parts/Picture.tsx";
import { command, repeated } from "../text/command.ts";
import { csv } from "../text/files.ts";
import { approximately, grouped, oneIn, percentage } from "../text/numbers.ts";
import { filled } from "../work/work.ts";
import { Chart } from "./Chart.tsx";

/** Chances are among positions, never classes. */
const plain = (space: Space): Space => ({ ...space, up_to: [] });

export function Odds({ onPasteDeck }: { onPasteDeck: () => void }) {
  const { work, change } = useBench();
  return (
    <>
      <div class="flow spread">
        <Choice
          label="Kind of question"
          options={{ chance: "Chance", table: "Breakdown", heatmap: "Heat map" }}
          chosen={work.ask}
          onChange={(ask) => change({ ask })}
        />
        <button class="small quiet" onClick={onPasteDeck}>
          Paste a deck list
        </button>
      </div>
      {work.ask === "chance" && <Chance />}
      {work.ask === "table" && <Breakdown />}
      {work.ask === "heatmap" && <Heatmap />}
    </>
  );
}

/** Pieces and a place of this model, to suggest a question with. */
function useSpecimen() {
  const { facts } = useBench();
  const piece = facts?.pieces[0];
  return { piece: piece ?? "pieces", where: piece ? `${piece}, ${facts.places[0]}` : "pieces" };
}

function Question({ failure, children }: { failure?: Failure; children: ComponentChildren }) {
  const { work, change } = useBench();
  return (
    <div class="controls">
      {children}
      <Expressions
        label="Given"
        hint="what you already know, if anything"
        value={work.given}
        failure={failure}
        onChange={(given) => change({ given })}
      />
    </div>
  );
}

function Suggestion({ text, onTake }: { text: string; onTake: (text: string) => void }) {
  return (
    <p class="flow faint">
      Try
      <button class="small" onClick={() => onTake(text)}>
        <code>{text}</code>
      </button>
    </p>
  );
}

function Chance() {
  const { lanes, work, change, space, chosen, model } = useBench();
  const [event, given] = [work.event, filled(work.given)];
  const isAsked = event.trim() !== "";
  const task = useJob(
    lanes.view,
    "odds",
    space && isAsked ? { space: plain(space), event, given } : null,
  );
  const line = command("odds", model, plain(chosen), {
    argument: event,
    options: repeated("--given", given),
  });
  const [specimen, onChange] = [useSpecimen(), (event: string) => change({ event })];
  return (
    <>
      <Question failure={task.failure}>
        <Expression
          label="Event"
          hint="a condition"
          value={event}
          failure={task.failure}
          onChange={onChange}
        />
      </Question>
      {!isAsked && <Suggestion text={`has(${specimen.where})`} onTake={onChange} />}
      {isAsked && (
        <Answer task={task} doing="Counting" command={line}>
          {({ chance, ways, total, warnings }) => (
            <>
              <Warnings warnings={warnings} />
              <p class="total" aria-live="polite">
                <output aria-label="Percentage">{percentage(chance)}</output>
                <span class="faint">{oneIn(chance)}</span>
              </p>
              <div class="meter">
                <span style={{ width: `${100 * approximately(chance)}%` }} />
              </div>
              <p class="faint exact">
                Exactly <output aria-label="Fraction">{chance.join("/")}</output>: {grouped(ways)}{" "}
                of {grouped(total)} equally likely ways.
              </p>
            </>
          )}
        </Answer>
      )}
    </>
  );
}

function Breakdown() {
  const { lanes, work, change, space, chosen, model } = useBench();
  const [by, given, weighted] = [filled(work.by), filled(work.given), !work.counts];
  const input = space && { space: weighted ? plain(space) : space, by, given, weighted };
  const task = useJob(lanes.view, "table", by.length > 0 ? input : null);
  const options = [...repeated("--by", by), ...repeated(weighted ? "--given" : "--where", given)];
  const line = command(weighted ? "odds" : "count", model, weighted ? plain(chosen) : chosen, {
    options,
  });
  const specimen = useSpecimen();
  return (
    <>
      <Question failure={task.failure}>
        <Expressions
          label="By"
          hint="a number, a condition or a label"
          value={work.by}
          failure={task.failure}
          onChange={(by) => change({ by })}
        />
      </Question>
      <Switch isOn={work.counts} onChange={(counts) => change({ counts })}>
        Count positions instead of chances
      </Switch>
      {by.length === 0 ? (
        <Suggestion text={`count(${specimen.piece})`} onTake={(text) => change({ by: [text] })} />
      ) : (
        <Answer task={task} doing="Counting" command={line}>
          {(table) => <Chart table={table} showsCounts={work.counts} />}
        </Answer>
      )}
    </>
  );
}

function Heatmap() {
  const { lanes, work, change, space, chosen, model, stem } = useBench();
  const [pieces, given] = [work.pieces, filled(work.given)];
  const isAsked = pieces.trim() !== "";
  const task = useJob(
    lanes.view,
    "heatmap",
    space && isAsked ? { space: plain(space), pieces, given } : null,
  );
  const line = command("heatmap", model, plain(chosen), {
    argument: pieces,
    options: repeated("--given", given),
  });
  const [specimen, onChange] = [useSpecimen(), (pieces: string) => change({ pieces })];
  return (
    <>
      <Question failure={task.failure}>
        <Expression
          label="Pieces"
          hint="which to look for"
          value={pieces}
          failure={task.failure}
          onChange={onChange}
        />
      </Question>
      {!isAsked && <Suggestion text={specimen.piece} onTake={onChange} />}
      {isAsked && (
        <Answer task={task} doing="Counting" command={line}>
          {({ svg, places, warnings }) => {
            const rows = places.map(({ name, mean }) => [name, ...mean, approximately(mean)]);
            return (
              <>
                <Warnings warnings={warnings} />
                <Picture svg={svg} label={`A heat map of ${pieces}`} zoom={1.5} />
                <div class="flow">
                  <SaveButton file={`${stem}-heatmap.svg`} contents={() => svg} />
                  <SaveButton
                    file={`${stem}-heatmap.csv`}
                    contents={() => csv([["place", "numerator", "denominator", "mean"], ...rows])}
                  />
                </div>
              </>
            );
          }}
        </Answer>
      )}
    </>
  );
}
