import { useEffect, useRef, useState } from "preact/hooks";
import type { App } from "../app.ts";
import type { Lane } from "../engine/lane.ts";
import { wholeSpace } from "../engine/protocol.ts";
import { useJob } from "../engine/use-job.ts";
import { Picture } from "../parts/Picture.tsx";
import type { Desk } from "../work/desk.ts";
import type { Work } from "../work/work.ts";
import type { Example } from "./examples.ts";

type OnOpen = (work: Work, id?: string) => void;

export function Gallery({ app, onOpen }: { app: App; onOpen: OnOpen }) {
  const kinds = [...new Set(app.examples.map(({ kind }) => kind))];
  return (
    <nav id="gallery" aria-label="Examples" tabIndex={-1}>
      <Drafts desk={app.desk} onOpen={onOpen} />
      {kinds.map((kind) => (
        <section key={kind}>
          <h2>{kind}</h2>
          <ul class="tiles">
            {app.examples
              .filter((example) => example.kind === kind)
              .map((example) => (
                <Tile
                  key={example.name}
                  example={example}
                  lane={app.lanes.gallery}
                  onOpen={onOpen}
                />
              ))}
          </ul>
        </section>
      ))}
    </nav>
  );
}

function Drafts({ desk, onOpen }: { desk: Desk; onOpen: OnOpen }) {
  if (desk.drafts.value.length === 0) return null;
  const when = { dateStyle: "medium", timeStyle: "short" } as const;
  return (
    <section aria-label="Your work">
      <h2>Your work</h2>
      <ul class="drafts">
        {desk.drafts.value.map((draft) => {
          const name = draft.name || "Untitled";
          const forget = () => confirm(`Delete “${name}”?`) && desk.forget(draft);
          return (
            <li key={draft.id} class="card">
              <button class="quiet" onClick={() => onOpen(desk.latest(draft), draft.id)}>
                <strong>{name}</strong>
                <span class="faint">
                  {draft.id === desk.id
                    ? "open now"
                    : new Date(draft.changed).toLocaleString([], when)}
                </span>
              </button>
              {draft.id !== desk.id && (
                <button class="quiet" aria-label={`Delete ${name}`} onClick={forget}>
                  ×
                </button>
              )}
            </li>
          );
        })}
      </ul>
    </section>
  );
}

/** The engine draws its picture once it comes into sight. */
function Tile({ example, lane, onOpen }: { example: Example; lane: Lane; onOpen: OnOpen }) {
  const { work, picture: position, outline, question, name } = example;
  const tile = useRef<HTMLLIElement>(null);
  const [isSeen, setSeen] = useState(false);
  useEffect(() => {
    const watch = new IntersectionObserver((all) => {
      if (all.some((it) => it.isIntersecting)) setSeen(true);
    });
    if (tile.current) watch.observe(tile.current);
    return () => watch.disconnect();
  }, []);
  const space = { ...wholeSpace(work.text), set: work.set };
  const random = { space, seed: "1", n: 1, weighted: work.weighted };
  const drawn = useJob(lane, "draw", isSeen && position ? { space, position } : null).answer;
  const sample = useJob(lane, "sample", isSeen && !position ? random : null).answer;
  const svg = (drawn ?? sample?.positions[0])?.svg;
  return (
    <li ref={tile}>
      <button class="card tile" data-example={name} onClick={() => onOpen(work)}>
        <span class="thumbnail">{svg && <Picture svg={svg} label="" />}</span>
        <strong>{outline.name ?? name}</strong>
        <span class="faint">{question}</span>
      </button>
    </li>
  );
}
