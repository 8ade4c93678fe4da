import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Facts, Outline, Vocabulary } from "../engine/protocol.ts";
import { KEYWORDS, NAME } from "./language.ts";
import { placeAtEnd } from "./place.ts";

/** What is known when a completion is asked for. */
export interface Knowledge {
  vocabulary: Vocabulary;
  outline: Outline;
  facts: Facts | undefined;
}

const WORD = /[\p{L}\p{N}_]*$/u;

function names({ vocabulary, outline, facts }: Knowledge): Completion[] {
  const own = new Map<string, string>();
  const declare = (detail: string, labels: string[] = []) => {
    labels.forEach((label) => own.set(label, detail));
  };
  declare(
    "piece",
    facts?.pieces.flatMap((piece) => piece.split(".")),
  );
  declare("player", facts?.players);
  declare("place", facts?.places);
  declare("tag", outline.tags);
  const { pieces, piles, params, vars, lets, rules } = outline;
  const sections = { piece: pieces, pile: piles, param: params, var: vars, let: lets, rule: rules };
  for (const [detail, entries] of Object.entries(sections)) {
    declare(
      detail,
      entries.map((entry) => entry.name),
    );
  }
  const builtIn = vocabulary.words.filter(({ name }) => !own.has(name));
  return [
    ...[...own].map(([label, detail]) => ({ label, detail, boost: detail === "place" ? -1 : 1 })),
    ...builtIn.map(({ name, usage }) => ({ label: name, detail: usage?.replaceAll("`", "") })),
    ...KEYWORDS.map((label) => ({ label })),
  ];
}

function offer(context: CompletionContext, options: Completion[]): CompletionResult | null {
  const word = context.matchBefore(WORD);
  if (!word || !(context.explicit || NAME.test(word.text))) return null;
  return { from: word.from, options, validFor: /^[\p{L}\p{N}_]*$/u };
}

export const completeExpression = (context: CompletionContext, knowledge: Knowledge) =>
  offer(context, names(knowledge));

export function completeModel(context: CompletionContext, knowledge: Knowledge) {
  const { expects, path } = placeAtEnd(context.state.sliceDoc(0, context.pos));
  const listed = (words: Record<string, string[]>) => {
    const paths = [path, path.map((key, depth) => (depth === 1 ? "x" : key))];
    const found = paths.map((keys) => keys.join(".")).find((it) => Object.hasOwn(words, it));
    return found === undefined ? undefined : words[found]?.map((label) => ({ label }));
  };
  if (expects === "key" || expects === "table") {
    return offer(context, listed(knowledge.vocabulary.keys) ?? []);
  }
  if (expects !== "string" || path[0] === "name" || path[0] === "about") return null;
  return offer(context, listed(knowledge.vocabulary.values) ?? names(knowledge));
}
