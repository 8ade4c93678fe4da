import { useState } from "preact/hooks";
import type { Lane } from "../engine/lane.ts";
import type { Failure } from "../engine/protocol.ts";
import { Dialog } from "../parts/Dialog.tsx";
import { CopyButton } from "../parts/inputs.tsx";
import { Mistake } from "../parts/messages.tsx";
import { newWork, type Work } from "../work/work.ts";

export function ShareDialog({ link, onClose }: { link: string; onClose: () => void }) {
  return (
    <Dialog title="Share" onClose={onClose}>
      <p>The link itself holds your model and your question, as they are now.</p>
      <div class="with-buttons">
        <input
          aria-label="Link"
          readOnly
          value={link}
          onFocus={(it) => it.currentTarget.select()}
        />
        <CopyButton text={link} label="Copy link" />
      </div>
    </Dialog>
  );
}

interface DeckProps {
  lane: Lane;
  onOpen: (work: Work) => void;
  onClose: () => void;
}

export function DeckDialog({ lane, onOpen, onClose }: DeckProps) {
  const [list, setList] = useState("");
  const [size, setSize] = useState("");
  const [failure, setFailure] = useState<Failure>();
  const makeModel = async () => {
    const made = await lane.ask("deck", { list, size: /^\d{1,9}$/.test(size) ? +size : null });
    if ("failure" in made) return setFailure(made.failure);
    const outline = await lane.ask("outline", { text: made.answer });
    const card = ("answer" in outline ? outline.answer?.pieces[0]?.name : null) ?? "pieces";
    const questions = { event: `has(${card})`, by: [`count(${card})`], pieces: card };
    onOpen(newWork({ text: made.answer, view: "odds", ...questions }));
  };
  return (
    <Dialog title="Paste a deck list" onClose={onClose}>
      <p>As your deck builder exports it: a number and a name on each line, or CSV or XML.</p>
      <textarea
        aria-label="Deck list"
        rows={10}
        spellcheck={false}
        placeholder={"4 Lightning Bolt\n32 Relentless Rats\n\nLands (24)\n24 Mountain"}
        value={list}
        onInput={(it) => setList(it.currentTarget.value)}
      />
      {failure && <Mistake failure={failure} />}
      {(failure?.wants_size === true || size !== "") && (
        <label>
          Cards in the deck{" "}
          <input
            type="number"
            min={1}
            value={size}
            onInput={(it) => setSize(it.currentTarget.value)}
          />
        </label>
      )}
      <button class="primary" onClick={() => void makeModel()}>
        Make the model
      </button>
    </Dialog>
  );
}
