import { render } from "preact";
import { openLanes } from "./engine/lane.ts";
import { examplesOf, STARTER } from "./gallery/examples.ts";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/editor.css";
import "./styles/answers.css";
import "./styles/play.css";
import { Page } from "./views/Page.tsx";
import { Desk } from "./work/desk.ts";

async function start(splash: Element) {
  const lanes = await openLanes();
  const outcome = await lanes.editor.ask("vocabulary", {});
  if ("failure" in outcome) throw new Error(outcome.failure.message);
  const vocabulary = outcome.answer;
  const examples = examplesOf(vocabulary.built_in);
  const [first = STARTER, ...others] = examples.map((example) => example.work);
  const desk = new Desk([first, ...others, STARTER]);
  splash.remove();
  render(<Page app={{ lanes, desk, vocabulary, examples }} />, document.body);
}

const splash = document.querySelector(".splash");
if (splash) {
  start(splash).catch((error: unknown) => {
    splash.textContent = `The engine could not be loaded. ${String(error)}`;
  });
}
