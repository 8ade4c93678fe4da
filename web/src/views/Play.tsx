import { useEffect } from "preact/hooks";
import { useBench } from "../app.ts";
import type { Move, Space, Summary, Turn } from "../engine/protocol.ts";
import { useJob } from "../engine/use-job.ts";
import { Command, Status } from "../parts/Answer.tsx";
import { SaveButton, Switch, TextInput } from "../parts/inputs.tsx";
import { Warnings } from "../parts/messages.tsx";
import { command } from "../text/command.ts";
import { counted, grouped } from "../text/numbers.ts";
import { Board } from "./Board.tsx";

/** Long enough to see one's own move before the reply. */
const REPLY_MS = 500;

/** A further condition forbids no move, so it has no part in play. */
const unconditional = (space: Space): Space => ({ ...space, conditions: [] });

export function Play() {
  const { outline, facts } = useBench();
  if (outline.is_game) return <Game />;
  if (!facts) return null;
  return (
    <div class="empty">
      <p>
        This model has no moves yet. Say how a position changes, where play starts and who wins:
      </p>
      <pre>{`[moves]
drop = "either(put(me.stone, c) for c in board)"

[play]
start_where = "not has(pieces)"
loss = "stuck"`}</pre>
      <p class="faint">“New”, above the model, opens a whole small game to start from.</p>
    </div>
  );
}

function headline({ mover, result, score }: Turn, players: string[], showsValues: boolean) {
  const other = players.length === 2 ? players.find((player) => player !== mover) : undefined;
  const winner = (result ?? score?.value) === "win" ? mover : other;
  const toMove = mover === null ? "Choose a move." : `${mover} to move.`;
  if (players.length < 2) {
    if (result) return result === "win" ? "Solved!" : "The game is over, short of the goal.";
    if (!score || !showsValues) return toMove;
    if (score.value !== "win") return "The goal is out of reach.";
    return `The goal is ${counted(score.distance ?? 0, "move")} away.`;
  }
  if (result === "draw") return "The game is drawn.";
  if (result) return winner ? `${winner} has won.` : `${mover} has lost.`;
  if (!score || !showsValues) return toMove;
  if (score.value === "draw") return `${toMove} Best play draws.`;
  return `${toMove} Best play wins for ${winner} in ${counted(score.distance ?? 0, "move")}.`;
}

function Game() {
  const { lanes, work, change, space, chosen, facts, model, stem } = useBench();
  const { line, opponent, showsValues } = work;
  const from = work.from.trim() === "" ? null : work.from;
  const game = space && { space: unconditional(space), from, typed: work.typed };
  const solving = useJob(lanes.solver, "solve", game && work.solve ? { game } : null);
  const solved = solving.status === "done";
  const position = line.at(-1)?.position ?? null;
  // Moves can be made while the solver is busy.
  const lane = solved ? lanes.solver : lanes.board;
  const turning = useJob(lane, "turn", game && { game, position, solved }, { atOnce: true });
  const [turn, players] = [turning.answer, facts?.players ?? []];

  const make = ({ position, text }: Move) => {
    if (turn) change({ line: [...line, { position, change: text, by: turn.mover }] });
  };
  const best = solved ? turn?.moves[0] : undefined;
  const isReplying = best !== undefined && turn?.mover === opponent;
  useEffect(() => {
    if (!isReplying) return;
    const timer = setTimeout(() => make(best), REPLY_MS);
    return () => clearTimeout(timer);
  }, [isReplying, best]);

  const ownMove = line.findLastIndex(({ by }) => !solved || by !== opponent);
  const options = from === null ? [] : ["--from", from];
  const isSameFailure = solving.failure && solving.failure.message === turning.failure?.message;
  const shown = turning.failure ? undefined : turning.latest;
  return (
    <>
      <div class="flow">
        {!work.solve && (
          <button class="primary" onClick={() => change({ solve: true })}>
            Solve the game
          </button>
        )}
        <button disabled={ownMove < 0} onClick={() => change({ line: line.slice(0, ownMove) })}>
          Undo
        </button>
        <button disabled={line.length === 0} onClick={() => change({ line: [] })}>
          Restart
        </button>
        {solved && (
          <button
            aria-disabled={!best || isReplying}
            onClick={() => best && !isReplying && make(best)}
          >
            Best move
          </button>
        )}
        {solved && players.length === 2 && (
          <select
            aria-label="Opponent"
            value={opponent}
            onChange={(it) => change({ opponent: it.currentTarget.value })}
          >
            <option value="">Move for both sides</option>
            {players.map((player) => (
              <option key={player} value={player}>
                The solution plays {player}
              </option>
            ))}
          </select>
        )}
        {solved && (
          <Switch isOn={showsValues} onChange={(showsValues) => change({ showsValues })}>
            Show values
          </Switch>
        )}
      </div>
      <Status task={turning} doing="Finding moves" />
      {!isSameFailure && <Status task={solving} doing="Solving" />}
      {shown && (
        <div class="answer" aria-busy={!turn}>
          <div class="flow spread">
            <p class="headline" role="status">
              {headline(shown, players, showsValues)}
            </p>
            <SaveButton file={`${stem}.svg`} contents={() => shown.position.svg} />
          </div>
          <Board
            turn={shown}
            showsValues={showsValues}
            onMove={(move) => isReplying || make(move)}
          />
        </div>
      )}
      {line.length > 0 && (
        <ol class="line" aria-label="Moves so far">
          {line.map((step, number) => (
            <li key={number}>
              <button
                class="small quiet"
                onClick={() => change({ line: line.slice(0, number + 1) })}
              >
                {number + 1}. {step.change}
              </button>
            </li>
          ))}
        </ol>
      )}
      {solving.answer && <Totals summary={solving.answer} hasClasses={chosen.up_to.length > 0} />}
      <div class="field">
        <span class="label">Start from</span>
        <span class="with-buttons">
          <TextInput
            label="Start from"
            hint="the model's own start"
            text={work.from}
            onChange={(from) => change({ from, typed: true })}
          />
          {position !== null && (
            <button class="small" onClick={() => change({ from: position })}>
              Here
            </button>
          )}
        </span>
      </div>
      <Command line={command("solve", model, unconditional(chosen), { options })} />
    </>
  );
}

function Totals({ summary, hasClasses }: { summary: Summary; hasClasses: boolean }) {
  const { count, wins, draws, losses, longest_win, warnings } = summary;
  const all = hasClasses ? counted(count, "class", "classes") : counted(count, "position");
  return (
    <>
      <Warnings warnings={warnings} />
      <div class="totals">
        <div class="meter">
          {Object.entries({ win: wins, draw: draws, loss: losses }).map(([value, part]) => (
            <span key={value} class={value} style={{ flex: part }} />
          ))}
        </div>
        <output aria-label="Totals" class="faint">
          Of {all} in play, {grouped(wins)} are won for the player to move, {grouped(draws)} drawn
          and {grouped(losses)} lost. The longest win takes {counted(longest_win, "move")}.
        </output>
      </div>
    </>
  );
}
