// The shapes that crates/enumera-wasm reads and writes. Numbers that may pass 53 bits are strings.

/** A model's text, and the options that choose a space from it. */
export interface Space {
  text: string;
  set: [string, string][];
  conditions: string[];
  without: string[];
  up_to: string[];
}

export interface Match {
  space: Space;
  from: string | null;
  typed?: boolean;
}

export interface Entry {
  name: string;
  text: string;
}

/** What a text declares, whether or not it has mistakes. */
export interface Outline {
  name: string | null;
  about: string | null;
  params: Entry[];
  rules: Entry[];
  symmetries: Entry[];
  lets: Entry[];
  pieces: Entry[];
  piles: Entry[];
  vars: Entry[];
  tags: string[];
  is_game: boolean;
}

export interface BuiltIn {
  name: string;
  text: string;
  outline: Outline;
}

/** Keys and values go by paths such as `pieces.x.orient`, with `x` for a name of the user's. */
export interface Vocabulary {
  built_in: BuiltIn[];
  words: { name: string; usage: string | null }[];
  keys: Record<string, string[]>;
  values: Record<string, string[]>;
}

/** What is known of a model that has no mistake. */
export interface Facts {
  warnings: string[];
  deals_copies: boolean;
  deals_fairly: boolean;
  players: string[];
  pieces: string[];
  places: string[];
  formats: string[];
}

export interface Drawn {
  text: string;
  svg: string;
}

export type Fraction = [above: string, below: string];

export interface Table {
  by: string[];
  rows: { values: string[]; ways: string }[];
  total: string;
  is_numeric: boolean;
  /** Whether a row's share of the total is its chance. */
  are_chances: boolean;
  mean: Fraction | null;
  warnings: string[];
}

export type Verdict = "win" | "draw" | "loss";

export interface Score {
  value: Verdict;
  distance: number | null;
}

export interface Summary {
  count: number;
  wins: number;
  draws: number;
  losses: number;
  longest_win: number;
  longest_loss: number;
  warnings: string[];
}

export interface Move {
  /** As people write it: `e2e4`. */
  text: string;
  name: string;
  change: string;
  position: string;
  /** The numbers of the cells that it changes. */
  cells: number[];
  score: Score | null;
}

export interface Turn {
  position: Drawn;
  mover: string | null;
  result: Verdict | null;
  score: Score | null;
  moves: Move[];
  /** The middle of each cell in the picture. */
  cells: { name: string; x: number; y: number; width: number }[];
}

/** For each job, what it takes and what it gives. */
interface Jobs {
  vocabulary: [object, Vocabulary];
  outline: [{ text: string }, Outline | null];
  deck: [{ list: string; size?: number | null }, string];
  read: [{ space: Space }, Facts];
  count: [{ space: Space }, string];
  conflict: [{ space: Space }, Entry[]];
  fingerprint: [{ space: Space }, string];
  draw: [{ space: Space; position: string }, Drawn];
  sample: [
    { space: Space; seed: string; n: number; weighted: boolean | null },
    { positions: Drawn[]; sheet: string },
  ];
  unrank: [{ space: Space; index: string }, { index: string; position: Drawn }];
  rank: [
    { space: Space; position: string; format: string; typed?: boolean },
    { position: Drawn; broken: Entry[]; index: string | null },
  ];
  odds: [
    { space: Space; event: string; given: string[] },
    { chance: Fraction; ways: string; total: string; warnings: string[] },
  ];
  table: [{ space: Space; by: string[]; given: string[]; weighted: boolean }, Table];
  heatmap: [
    { space: Space; pieces: string; given: string[] },
    { svg: string; places: { name: string; mean: Fraction }[]; warnings: string[] },
  ];
  solve: [{ game: Match }, Summary];
  turn: [{ game: Match; position: string | null; solved: boolean }, Turn];
}

export type Job = keyof Jobs;
export type Input<J extends Job> = Jobs[J][0];
export type Answer<J extends Job> = Jobs[J][1];

export interface Failure {
  message: string;
  help?: string | null;
  too_large?: boolean;
  wants_preserved?: boolean;
  wants_size?: boolean;
  /** The expression that has the mistake, unless the model has. */
  argument?: string | null;
  /** A stretch of that text, in bytes of UTF-8. */
  bytes?: [number, number] | null;
  /** The engine has stopped in the middle of its work, and cannot be asked again. */
  is_fatal?: boolean;
}

export interface Progress {
  done: number;
  total: number;
  memory: number;
  ply: number | null;
  is_backward: boolean;
}

export type Outcome<T = unknown> = { answer: T } | { failure: Failure };

export const request = <J extends Job>(job: J, input: Input<J>) => JSON.stringify({ [job]: input });

export const wholeSpace = (text: string): Space => ({
  text,
  set: [],
  conditions: [],
  without: [],
  up_to: [],
});
