import { useEffect, useRef, useState } from "preact/hooks";
import { type App, type Bench, BenchContext } from "../app.ts";
import { Editor } from "../editor/Editor.tsx";
import { mistakeIn, warningsIn } from "../editor/marks.ts";
import type { Outline } from "../engine/protocol.ts";
import { useJob } from "../engine/use-job.ts";
import { Choice } from "../parts/inputs.tsx";
import { Mistake, Warnings } from "../parts/messages.tsx";
import { save, stem } from "../text/files.ts";
import { spaceOf } from "../work/work.ts";
import { Controls } from "./Controls.tsx";
import { Count } from "./Count.tsx";
import { Odds } from "./Odds.tsx";
import { Play } from "./Play.tsx";
import { Positions } from "./Positions.tsx";
import { Primer } from "./Primer.tsx";

const NOTHING: Outline = {
  ...{ name: null, about: null, is_game: false, tags: [] },
  ...{ params: [], rules: [], symmetries: [], lets: [], pieces: [], piles: [], vars: [] },
};

/** Reads the open work, first for what it declares and then in earnest. */
function useReading({ lanes, desk, vocabulary }: App) {
  const work = desk.work.value;
  const outlining = useJob(lanes.editor, "outline", { text: work.text });
  // The controls stay while the text is not even TOML.
  const kept = useRef(NOTHING);
  const [before, outline] = [kept.current, (kept.current = outlining.latest ?? kept.current)];
  const chosen = spaceOf(work, outline);
  const isOutlined = outlining.status !== "working";
  const reading = useJob(lanes.count, "read", isOutlined ? { space: chosen } : null);
  const space = reading.status === "done" ? chosen : null;
  const counting = useJob(lanes.count, "count", space && { space }, { atOnce: true });

  useEffect(() => {
    if (outline === NOTHING) return;
    document.title = `${outline.name ?? "Untitled"} · Enumera`;
    desk.rename(outline.name ?? "Untitled");
    // A param that is edited in the text takes that value, whatever its control had.
    const edited = outline.params.filter(({ name, text }) =>
      before.params.some((old) => old.name === name && old.text !== text),
    );
    const set = desk.work.value.set.filter(([name]) => !edited.some((it) => it.name === name));
    if (edited.length > 0) desk.change({ set });
  }, [outline]);

  const builtIn = vocabulary.built_in.find((model) => model.text === work.text)?.name;
  const name = builtIn ?? stem(outline.name);
  const file = `${name}.${work.text.trimStart().startsWith("{") ? "json" : "toml"}`;
  const bench: Bench = {
    ...{ lanes, vocabulary, work, outline, chosen, file, stem: name, model: builtIn ?? file },
    change: (changes) => desk.change(changes),
    space,
    counting,
    facts: reading.latest,
  };
  return { bench, reading };
}

interface Props {
  app: App;
  onNew: () => void;
  onOpenFile: () => void;
  onPasteDeck: () => void;
}

export function Workbench({ app, onNew, onOpenFile, onPasteDeck }: Props) {
  const { bench, reading } = useReading(app);
  const { work, change } = bench;
  // A narrow screen shows either the model or the question.
  const [pane, setPane] = useState<"model" | "question">("question");
  const mistakes = mistakeIn(work.text, false, reading.failure);
  const line = mistakes[0] && work.text.slice(0, mistakes[0].from).split("\n").length;

  return (
    <BenchContext.Provider value={bench}>
      <div class={`workbench shows-${pane}`}>
        <Choice
          class="panes segments"
          label="Pane"
          options={{ model: "Model", question: "Questions" }}
          chosen={pane}
          onChange={setPane}
        />
        <section class="card model" aria-label="Model">
          <div class="toolbar">
            <h2>Model</h2>
            <button class="small quiet" onClick={onNew}>
              New
            </button>
            <button class="small quiet" onClick={onPasteDeck}>
              Deck list
            </button>
            <button class="small quiet" onClick={onOpenFile}>
              Open
            </button>
            <button class="small quiet" onClick={() => save(bench.file, work.text)}>
              Save
            </button>
          </div>
          <Editor
            holds="model"
            label="Model text"
            text={work.text}
            marks={[...mistakes, ...warningsIn(work.text, reading.answer?.warnings)]}
            knowledge={bench}
            onChange={(text) => change({ text })}
          />
          {line !== undefined && reading.failure && (
            <Mistake failure={reading.failure}>
              <p class="faint">Line {line}</p>
            </Mistake>
          )}
          <Warnings warnings={reading.answer?.warnings} />
          <Primer />
        </section>
        <section class="card count" aria-label="Count">
          <Count reading={reading} line={line} />
          <Controls failure={reading.failure} />
        </section>
        <section class="card question" aria-label="Question">
          <Choice
            class="tabs"
            label="View"
            options={{ positions: "Positions", odds: "Odds", play: "Play" }}
            chosen={work.view}
            onChange={(view) => change({ view })}
          />
          {work.view === "positions" && <Positions />}
          {work.view === "odds" && <Odds onPasteDeck={onPasteDeck} />}
          {work.view === "play" && <Play />}
        </section>
      </div>
    </BenchContext.Provider>
  );
}
