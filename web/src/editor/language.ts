// Highlighting: TOML or JSON outside the quotes, and expressions within them.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { StringStream } from "@codemirror/language";
import { tags } from "@lezer/highlight";

export const KEYWORDS = "and or not in if else for lambda True False".split(" ");
export const NAME = /[\p{L}_][\p{L}\p{N}_]*/u;

const NEXT_NAME = new RegExp(`^${NAME.source}`, "u");
/** The keys whose strings are not expressions. */
const PROSE = ["name", "about", "symbol", "start", "shape", "moves"];

interface Reading {
  /** The quotes that will end the present string. */
  closer: string | null;
  key: string;
  /** How many lists are open. Within one, a bracket opens no table. */
  lists: number;
}

function inExpression(stream: StringStream) {
  if (stream.match(/^\d+/)) return "number";
  if (stream.match(/^'[^'"]*'/)) return "string";
  if (stream.match(NEXT_NAME)) {
    if (KEYWORDS.includes(stream.current())) return "keyword";
    return stream.peek() === "(" ? "variableName.function" : null;
  }
  if (!stream.match(/^\\./)) stream.next();
  return null;
}

function inString(stream: StringStream, reading: Reading, closer: string) {
  if (stream.match(closer)) {
    reading.closer = null;
    return "punctuation";
  }
  if (!PROSE.includes(reading.key)) return inExpression(stream);
  if (!stream.match(/^\\./)) stream.next();
  return "string";
}

function inDocument(stream: StringStream, reading: Reading) {
  if (stream.match(/^#.*/)) return "comment";
  if (reading.lists === 0 && stream.sol() && stream.match(/^\s*\[[^\]]*\]/)) return "heading";
  if (stream.match(/^("[^"]*"|[\w-]+)(?=\s*[=:.])/)) {
    reading.key = stream.current().replaceAll('"', "");
    return "propertyName";
  }
  if (stream.match(/^("""|'''|"|')/)) {
    reading.closer = stream.current();
    return "punctuation";
  }
  if (stream.match(/^(-?\d[\d_]*|true|false)\b/)) return "number";
  if (stream.match(/^\w+/)) return null;
  const mark = stream.next();
  reading.lists = Math.max(0, reading.lists + Number(mark === "[") - Number(mark === "]"));
  return "punctuation";
}

export const modelLanguage = StreamLanguage.define<Reading>({
  startState: () => ({ closer: null, key: "", lists: 0 }),
  token(stream, reading) {
    if (stream.sol() && reading.closer?.length === 1) reading.closer = null;
    return reading.closer ? inString(stream, reading, reading.closer) : inDocument(stream, reading);
  },
  languageData: { commentTokens: { line: "#" } },
});

export const expressionLanguage = StreamLanguage.define({ token: inExpression });

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.heading, class: "code-table" },
    { tag: tags.propertyName, class: "code-key" },
    { tag: tags.keyword, class: "code-keyword" },
    { tag: tags.function(tags.variableName), class: "code-function" },
    { tag: tags.number, class: "code-number" },
    { tag: tags.string, class: "code-string" },
    { tag: [tags.comment, tags.punctuation], class: "code-faint" },
  ]),
);
