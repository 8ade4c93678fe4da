// A move is chosen from the list, or by pressing the cells that it changes until no other fits.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Move, Score, Turn } from "../engine/protocol.ts";
import { Picture, sizeOf } from "../parts/Picture.tsx";

interface Props {
  turn: Turn;
  showsValues: boolean;
  onMove: (move: Move) => void;
}

const BOARD_PIXELS = 400;

const inWords = ({ value, distance }: Score) =>
  distance === null ? value : `${value} in ${distance}`;
const inShort = ({ value, distance }: Score) =>
  value.charAt(0).toUpperCase() + String(distance ?? "");

export function Board({ turn, showsValues, onMove }: Props) {
  const [pressed, setPressed] = useState<number[]>([]);
  const [pointed, setPointed] = useState<Move | null>(null);
  const list = useRef<HTMLUListElement>(null);
  const wantsFocus = useRef(false);
  useLayoutEffect(() => {
    setPressed([]);
    setPointed(null);
    // The button that had the keyboard may have gone with its move.
    if (wantsFocus.current) list.current?.querySelector("button")?.focus({ preventScroll: true });
    wantsFocus.current = false;
  }, [turn]);

  // The engine lists the best first, which would give the values away.
  const byName = (a: Move, b: Move) => a.text.localeCompare(b.text, "en", { numeric: true });
  const all = showsValues ? turn.moves : turn.moves.toSorted(byName);
  const changing = (cells: number[]) =>
    all.filter((move) => cells.every((cell) => move.cells.includes(cell)));
  const moves = changing(pressed);
  const press = (cell: number) => {
    if (pressed.includes(cell)) return setPressed(pressed.filter((other) => other !== cell));
    const cells = changing([...pressed, cell]).length > 0 ? [...pressed, cell] : [cell];
    const [move, other] = changing(cells);
    if (move && !other) onMove(move);
    else setPressed(cells);
  };

  const size = sizeOf(turn.position.svg);
  const span = Math.max(...turn.cells.map(({ x, y, width }) => Math.max(x, y) + width));
  const zoom = turn.cells.length > 0 ? Math.min(BOARD_PIXELS / span, 1.7) : 1.2;
  const targets = turn.cells.map(({ name, x, y, width }, cell) => {
    if (changing([cell]).length === 0) return null;
    const best = moves.find((move) => move.cells.includes(cell));
    const score = showsValues && !pressed.includes(cell) ? best?.score : null;
    return (
      <button
        key={name}
        class={`target ${best ? "open" : ""} ${pointed?.cells.includes(cell) ? "pointed" : ""}`}
        style={{
          left: `${(100 * x) / size.width}%`,
          top: `${(100 * y) / size.height}%`,
          width: `${(100 * width) / size.width}%`,
        }}
        aria-label={name}
        aria-pressed={pressed.includes(cell)}
        tabIndex={-1}
        onClick={() => press(cell)}
      >
        {score && <span class={`badge ${score.value}`}>{inShort(score)}</span>}
      </button>
    );
  });

  return (
    <div class="board">
      <Picture svg={turn.position.svg} label={turn.position.text} zoom={zoom}>
        {targets}
      </Picture>
      <ul class="moves" aria-label="Moves" ref={list}>
        {moves.map((move, number) => (
          <li key={number}>
            <button
              onClick={(click) => {
                wantsFocus.current = click.detail === 0;
                onMove(move);
              }}
              onPointerEnter={() => setPointed(move)}
              onPointerLeave={() => setPointed(null)}
              onFocus={() => setPointed(move)}
              onBlur={() => setPointed(null)}
            >
              {showsValues && move.score && (
                <span class={`badge ${move.score.value}`}>{inWords(move.score)}</span>
              )}
              <span>
                {move.text} <span class="faint">{move.change}</span>
              </span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
