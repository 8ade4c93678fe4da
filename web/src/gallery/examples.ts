// The kind of each built-in model and the question that it opens with. The models themselves come
// from the engine, and one that has no entry here is shown all the same.

import type { BuiltIn } from "../engine/protocol.ts";
import { newWork, type Work } from "../work/work.ts";

export interface Example extends BuiltIn {
  kind: string;
  question: string;
  work: Work;
  /** A position to draw, where a sample would be slow to come. */
  picture: string | undefined;
}

type Preset = [question: string, work?: Partial<Work>, picture?: string];

const set = (params: Record<string, number>): Partial<Work> => ({
  set: Object.entries(params).map(([name, value]) => [name, String(value)]),
});
const classes: Partial<Work> = { upTo: ["all"] };
const played: Partial<Work> = { view: "play" };
const solved: Partial<Work> = { view: "play", solve: true };
const chance = (event: string, given = ""): Partial<Work> => ({
  view: "odds",
  event,
  given: [given],
});
const table = (by: string): Partial<Work> => ({ ...chance(""), ask: "table", by: [by] });
const heatmap = (pieces: string): Partial<Work> => ({ view: "odds", ask: "heatmap", pieces });

const CHESS = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";

const KINDS: Record<string, Record<string, Preset>> = {
  "Games to solve and play": {
    "tic-tac-toe": ["Who wins with best play?", solved],
    "connect-four": ["Who wins on four by four?", { ...solved, ...set({ width: 4, height: 4 }) }],
    quixo: ["How fast does the first player win?", { ...solved, ...classes }],
    othello: ["Who wins on four by four?", { ...solved, ...set({ n: 4 }) }],
    kalah: ["Which pit should be sown first?", solved],
    mating: [
      "How long can the king hold out against a rook?",
      { ...solved, ...classes, from: "8/8/8/8/8/2k5/1R6/K7 w" },
    ],
    "go-game": ["Which moves are there?", played],
    dobutsu: ["Which moves are there?", played, "gle/1c1/1C1/ELG w"],
    "onitama-game": ["What do the cards allow?", played],
    "onitama-cards": ["How large is the game with all sixteen cards?"],
  },
  "Cards and dice": {
    magic: ["Will I draw a bolt?", { ...chance("has(bolt)"), by: ["count(land)"], pieces: "land" }],
    "magic-library": ["How many lands will I hold?", table("count(land, hand)")],
    dice: ["What do they add up to?", table("pips")],
    poker: ["How rare is each hand?", { ...table("category"), ...set({ n: 5 }) }],
    holdem: [
      "Do two hearts become a flush?",
      chance("count(hearts) >= 5", "count(hearts, hole) == 2"),
    ],
    showdown: [
      "How much of the pot do aces get against kings?",
      { ...table("winner"), given: ["dealt(['AsAh', 'KdKc'])"] },
    ],
    cribbage: [
      "What will the cut make of three fives and a jack?",
      { ...table("score"), given: ["has_all(cards('5c 5d 5h Js'), hand)"] },
    ],
    bridge: ["What shape will my hand have?", table("sorted([count(s, north) for s in suits])")],
    shoe: [
      "How often is a blackjack dealt?",
      chance("has(ace) and has(ten | jack | queen | king)"),
    ],
    hanabi: [
      "Do I hold a five, if you hold none?",
      chance("has(five, mine)", "not has(five, yours)"),
    ],
    "onitama-deals": ["How many deals really differ?", classes],
  },
  "Games of chance and points": {
    pig: ["How many scores can there be?"],
    "shut-the-box": ["How large is the game?"],
    snakes: ["How large is the game?"],
    ur: ["How many ways can the men stand?"],
    yahtzee: ["How large is the game?"],
    "2048": ["How many boards are there?"],
    "dots-and-boxes": ["How many ways can the lines be drawn?"],
  },
  Puzzles: {
    minesweeper: ["Which cell is safest?", heatmap("mine")],
    battleship: [
      "Where should the first shot go?",
      { ...heatmap("pieces"), ...set({ n: 7 }) },
      "1BA4/DBA4/DBA4/1BA4/2A4/7/1CCCSSS",
    ],
    queens: ["How many solutions really differ?", classes],
    "sliding-puzzle": ["How many slides does the hardest start need?", solved],
    klotski: ["How many slides free the large block?", solved],
    "peg-solitaire": ["Can you leave one peg in the centre?", played],
    sudoku: ["How many small grids are there?", set({ w: 2, h: 2 })],
    nonogram: ["Which picture has these runs?", { n: 1 }],
    dominoes: ["In how many ways do dominoes cover a board?"],
    pentominoes: [
      "How do the twelve pieces fill a box?",
      { ...set({ width: 20, height: 3 }), n: 2 },
    ],
    necklace: ["How many patterns of beads are there?", { upTo: ["rotate", "mirror"] }],
  },
  "Board games": {
    go: ["How many positions are legal?"],
    hex: ["How many boards can arise?"],
    "l-game": ["How many positions really differ?", classes],
    catan: ["How many islands can be laid?"],
    "catan-board": ["What does a fair board look like?"],
    backgammon: ["How many ways can the checkers stand?"],
    checkers: ["How large is the game?"],
    morris: ["How many positions really differ?", classes],
    pentago: ["How many boards must a solver store?", classes],
    onitama: ["How large is the game?"],
    "cube-tic-tac-toe": [
      "How many openings of four moves really differ?",
      { ...classes, where: "count(pieces) == 4" },
      "2x/1x1/3//X2/3/X2//X2/xX1/Xx1",
    ],
  },
  "Chess and shogi": {
    chess960: ["Why are there 960 arrays?", { pick: "index", index: "440" }],
    capablanca: ["How many arrays defend every pawn?", { where: "pawns_defended" }],
    endgame: ["How large is a tablebase?", { ...classes, where: "legal" }],
    chess: ["How many diagrams are there?", {}, `${CHESS} w`],
    "chess-game": [
      "Which moves are legal?",
      played,
      `${CHESS} turn=white white_short=1 white_long=1 black_short=1 black_long=1 en_passant=0`,
    ],
    "chess960-game": [
      "How does castling work in Chess960?",
      { ...played, from: "1r2k1r1/8/8/8/8/8/8/1R2K1R1 w KQkq - 0 1" },
      `${CHESS} w KQkq - 0 1`,
    ],
    tinyhouse: ["How large is crazyhouse on four by four?"],
    minishogi: ["How large is the game?"],
    shogi: [
      "What does a random position look like?",
      { n: 2 },
      "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b",
    ],
  },
};

/** In the order of the table above. */
export function examplesOf(models: BuiltIn[]): Example[] {
  const example = (model: BuiltIn, kind: string, [question, work, picture]: Preset) => {
    return { ...model, kind, question, picture, work: newWork({ ...work, text: model.text }) };
  };
  const known = Object.entries(KINDS).flatMap(([kind, presets]) =>
    Object.entries(presets).flatMap(([name, preset]) =>
      models.filter((model) => model.name === name).map((model) => example(model, kind, preset)),
    ),
  );
  const others = models.filter((model) => !known.some(({ name }) => name === model.name));
  const usual: Preset = ["How many positions are there?"];
  return [...known, ...others.map((model) => example(model, "More", usual))];
}

/** A small game with every part, to make one's own from. */
export const STARTER = newWork({
  text: `name = "My game"
players = ["white", "black"]

# Each param becomes a control.
[params]
size = 4
stones = 3

[board]
files = "size"
ranks = "size"

# Each player has from none to so many on the board.
[pieces]
stone = { symbol = "S", each = [0, "stones"] }

[vars]
turn = "players"

# A position counts only if every rule holds.
[rules]
apart = "not any(has(p, c) and has(p, beside(c)) for p in players for c in board)"

[symmetry]
mirror = { board = "mirror" }
rotate = { board = "rotate90" }

# A move is legal if it ends in a position that counts.
[moves]
drop = "either(put(me.stone, c) for c in board)"

[play]
start_where = "turn == white and not has(stone)"
loss = "stuck or any(count(you, line) == 3 for line in lines(3))"
`,
});
