// Generated from crates/enumera-wasm/src/protocol: do not edit.

/**
 * For each job, what it gives. The page knows what it asked, so the tag is only for its types.
 */
export type Answer = { "vocabulary": Vocabulary } | { "outline": Outline | null } | { "deck": string } | { "read": Facts } | { "count": string } | { "conflict": Array<Entry> } | { "fingerprint": string } | { "draw": Drawn } | { "sample": Samples } | { "unrank": Unranked } | { "rank": Ranked } | { "odds": Odds } | { "table": Table } | { "heatmap": Heatmap } | { "solve": Summary } | { "turn": Turn };

export type BuiltIn = { name: string, text: string, outline: Outline, };

export type BuiltInWord = { name: string, usage: string | null, };

/**
 * The middle of a cell in the picture.
 */
export type Cell = { name: string, x: number, y: number, width: number, };

export type Drawn = { text: string, svg: string, };

export type Entry = { name: string, text: string, };

/**
 * What is known of a model that has no mistake.
 */
export type Facts = { warnings: Array<string>, deals_copies: boolean, deals_fairly: boolean, players: Array<string>, pieces: Array<string>, places: Array<string>, formats: Array<string>, };

/**
 * Why a request has no answer.
 */
export type Failure = { message: string, help: string | null, 
/**
 * Whether a machine with more memory might answer.
 */
too_large: boolean, 
/**
 * Whether the part of the group that keeps the space would do.
 */
wants_preserved: boolean, 
/**
 * Whether the size of a deck would settle it.
 */
wants_size: boolean, 
/**
 * The expression that has the mistake, unless the model has.
 */
argument: string | null, 
/**
 * Bytes of that text.
 */
bytes: [number, number] | null, };

/**
 * The numerator and the denominator.
 */
export type Fraction = [string, string];

export type Heatmap = { svg: string, places: Array<Place>, warnings: Array<string>, };

/**
 * A game, and the position that replaces its start.
 */
export type Match = { space: Space, from: string | null, typed?: boolean, };

export type Move = { 
/**
 * As people write it: `e2e4`.
 */
text: string, name: string, change: string, position: string, 
/**
 * The numbers of the cells that it changes.
 */
cells: Array<number>, score: Score | null, };

export type Odds = { chance: Fraction, ways: string, total: string, warnings: Array<string>, };

/**
 * What a text declares, whether or not it has mistakes.
 */
export type Outline = { name: string | null, about: string | null, params: Array<Entry>, rules: Array<Entry>, symmetries: Array<Entry>, lets: Array<Entry>, pieces: Array<Entry>, piles: Array<Entry>, vars: Array<Entry>, tags: Array<string>, is_game: boolean, };

export type Place = { name: string, mean: Fraction, };

export type Progress = { done: number, total: number, memory: number, ply: number | null, is_backward: boolean, };

export type Ranked = { position: Drawn, broken: Array<Entry>, index: string | null, };

/**
 * Every job, with what it takes.
 */
export type Request = { "vocabulary": Record<symbol, never> } | { "outline": { text: string, } } | { "deck": { list: string, size?: number | null, } } | { "read": { space: Space, } } | { "count": { space: Space, } } | { "conflict": { space: Space, } } | { "fingerprint": { space: Space, } } | { "draw": { space: Space, position: string, } } | { "sample": { space: Space, seed: string, n: number, weighted: boolean | null, } } | { "unrank": { space: Space, index: string, } } | { "rank": { space: Space, position: string, format: string, typed?: boolean, } } | { "odds": { space: Space, event: string, given: Array<string>, } } | { "table": { space: Space, by: Array<string>, given: Array<string>, weighted: boolean, } } | { "heatmap": { space: Space, pieces: string, given: Array<string>, } } | { "solve": { game: Match, } } | { "turn": { game: Match, position: string | null, solved: boolean, } };

export type Row = { values: Array<string>, ways: string, };

export type Samples = { positions: Array<Drawn>, sheet: string, };

export type Score = { value: Verdict, distance: number | null, };

/**
 * A model's text, and the options that choose a space from it.
 */
export type Space = { text: string, set: Array<[string, string]>, conditions: Array<string>, without: Array<string>, up_to: Array<string>, };

/**
 * What fits in memory has far fewer than 2^53 positions.
 */
export type Summary = { count: number, wins: number, draws: number, losses: number, longest_win: number, longest_loss: number, warnings: Array<string>, };

export type Table = { by: Array<string>, rows: Array<Row>, total: string, is_numeric: boolean, 
/**
 * Whether a row's share of the total is its chance.
 */
are_chances: boolean, mean: Fraction | null, warnings: Array<string>, };

export type Turn = { position: Drawn, mover: string | null, result: Verdict | null, score: Score | null, moves: Array<Move>, cells: Array<Cell>, };

export type Unranked = { index: string, position: Drawn, };

export type Verdict = "win" | "draw" | "loss";

/**
 * Keys and values go by paths such as `pieces.x.orient`, with `x` for a name of the user's.
 */
export type Vocabulary = { built_in: Array<BuiltIn>, words: Array<BuiltInWord>, keys: { [key in string]: Array<string> }, values: { [key in string]: Array<string> }, };
