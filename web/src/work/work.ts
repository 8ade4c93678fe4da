// All that a user has chosen or typed. Links and stored work hold this, so a field keeps its name,
// meaning and default for ever.

import * as v from "valibot";
import type { Outline, Space } from "../engine/protocol.ts";

// The editor counts every line break as one character, and the engine drops a byte order mark.
const tidy = (text: string) => text.replace(/^\uFEFF+/, "").replace(/\r\n?/g, "\n");

const typed = v.pipe(v.string(), v.transform(tidy));
const text = (usual = "") => v.optional(typed, usual);
const flag = (usual: boolean) => v.optional(v.boolean(), usual);
const texts = (most: number, usual: string[]) =>
  v.optional(v.pipe(v.array(typed), v.maxLength(most)), usual);
const oneOf = <const T extends [string, ...string[]]>(...options: T) =>
  v.optional(v.picklist(options), options[0]);

export const MOST_EXPRESSIONS = 32;
export const MOST_SAMPLES = 48;

const Step = v.object({ position: v.string(), change: v.string(), by: v.nullable(v.string()) });

const Work = v.object({
  text: typed,
  set: v.optional(v.array(v.tuple([v.string(), v.string()])), []),
  without: v.optional(v.array(v.string()), []),
  upTo: v.optional(v.array(v.string()), []),
  where: text(),
  view: oneOf("positions", "odds", "play"),

  pick: oneOf("random", "index", "paste"),
  seed: text("1"),
  n: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MOST_SAMPLES)), 6),
  /** With null, samples are drawn as the kind of model has it. */
  weighted: v.optional(v.nullable(v.boolean()), false),
  index: text("0"),
  position: text(),
  format: text("text"),
  /** A position was typed here, so its `b` or `w` may not contradict the names of the players. */
  typed: flag(false),

  ask: oneOf("chance", "table", "heatmap"),
  event: text(),
  by: texts(MOST_EXPRESSIONS, [""]),
  pieces: text(),
  given: texts(MOST_EXPRESSIONS, [""]),
  counts: flag(false),

  from: text(),
  solve: flag(false),
  opponent: text(),
  showsValues: flag(true),
  line: v.optional(v.array(Step), []),
});

export type Work = v.InferOutput<typeof Work>;
export type Step = v.InferOutput<typeof Step>;

/** Throws unless the value has the shape of work. */
export const readWork = (value: unknown): Work => v.parse(Work, value);

/** Work that starts now, and comes from no link. */
export const newWork = (choices: Partial<Work>): Work => readWork({ weighted: null, ...choices });

export const filled = (texts: string[]) => texts.filter((text) => text.trim() !== "");

/** Passes over choices that name nothing in the text, as they do while a name is being retyped. */
export function spaceOf(work: Work, outline: Outline): Space {
  const among = (entries: { name: string }[]) => (name: string) =>
    entries.some((entry) => entry.name === name);
  const isGroup = (name: string) =>
    outline.symmetries.length > 0 && (name === "all" || name === "preserved");
  return {
    text: work.text,
    set: work.set.filter(([name]) => among(outline.params)(name)),
    conditions: filled([work.where]),
    without: work.without.filter(among(outline.rules)),
    up_to: work.upTo.filter((name) => isGroup(name) || among(outline.symmetries)(name)),
  };
}
