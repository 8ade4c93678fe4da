import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "@playwright/test";
import { enumera, shell } from "./native.ts";
import { builtIn, test } from "./visitor.ts";

test("positions come by seed, by index and from text", async ({ visitor, page }) => {
  await visitor.open({ text: builtIn("chess960"), seed: "18446744073709551615" });
  const samples = visitor.answer.locator(".sheet code");
  await expect(samples).toHaveCount(6);
  await expect(samples).toHaveText(shell(await visitor.command()).split("\n"));
  expect((await visitor.saved(visitor.button("Save SVG"))).text).toMatch(/^<svg/);

  await visitor.choose("By index");
  await visitor.labelled("Index").fill("439");
  await visitor.button("Increase Index").click();
  await expect(visitor.labelled("Position as text")).toHaveText("RNBQKBNR");
  await visitor.button("Last").click();
  await expect(visitor.labelled("Position as text")).toHaveText(
    enumera("unrank", "chess960", "959"),
  );
  await visitor.labelled("Index").fill("1,000");
  await expect(page.getByRole("alert")).toContainText("0 to 959");

  await visitor.choose("Paste one");
  await visitor.labelled("Position").fill(" RNBQKBNR ");
  await expect(visitor.labelled("Its index")).toHaveText("440");
  await visitor.labelled("Position").fill("KRRBBNNQ");
  await expect(page.getByRole("alert")).toContainText("king_between_rooks");
});

test("a deck list gives a chance, a chart and a heat map", async ({ visitor, page }, info) => {
  await visitor.open({ text: builtIn("dice"), view: "odds" });
  await visitor.button("Paste a deck list").click();
  await visitor.labelled("Deck list").fill("4 Lightning Bolt\nfour more");
  await visitor.button("Make the model").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(/line 2/i);
  await visitor.labelled("Deck list").fill("4x Lightning Bolt\n32 Rats\n\nLands (24)\n24 Mountain");
  await visitor.button("Make the model").click();
  await expect(visitor.labelled("Percentage")).toHaveText("39.95%");

  await visitor.labelled("Given").fill("count(lands) >= 2");
  await visitor.button("Add to Given").click();
  await visitor.labelled("Given, 2").fill("count(lands) <= 4");
  await expect(visitor.labelled("Fraction")).toHaveText("320857/812889");
  const model = await visitor.saved(
    visitor.question.getByRole("button", { name: "Save its file" }),
  );
  const path = info.outputPath(model.name);
  writeFileSync(path, model.text);
  expect(shell(await visitor.command(), dirname(path))).toMatch(/^320857\/812889\t/);

  await visitor.choose("Breakdown");
  await visitor.labelled("By").fill("count(lands)");
  await expect(visitor.answer.getByRole("rowheader")).toHaveText(["2", "3", "4"]);
  const table = JSON.parse(shell(`${await visitor.command()} --json`, dirname(path))) as {
    total: string;
    rows: { ways: string }[];
  };
  const { text } = await visitor.saved(visitor.button("Save CSV"));
  expect(text).toContain(`ways,total,chance\r\n2,${table.rows[0]?.ways},${table.total},0.34`);

  await visitor.example("minesweeper");
  await expect(visitor.answer.getByRole("img", { name: "A heat map of mine" })).toBeVisible();
  expect((await visitor.saved(visitor.button("Save CSV"))).text).toContain("\r\ne5,1,4,0.25\r\n");
  const picture = await visitor.saved(visitor.button("Save SVG"));
  expect(picture.text.trimEnd()).toBe(shell(`${await visitor.command()} --svg -`));
});

test("a solved game is clicked through, and beats a careless player", async ({ visitor, page }) => {
  await visitor.open({ text: builtIn("tic-tac-toe"), view: "play", upTo: ["all"] });
  const [headline, moves] = [visitor.answer.getByRole("status"), visitor.labelled("Moves")];
  await expect(headline).toHaveText("cross to move.");
  await visitor.button("Solve the game").click();
  await expect(headline).toHaveText("cross to move. Best play draws.");
  await expect(visitor.labelled("Totals")).toContainText("765 classes in play, 390 are won");
  await expect(moves.getByRole("button")).toHaveCount(9);

  await visitor.button("b2").click();
  await expect(headline).toHaveText("nought to move. Best play draws.");
  await expect(moves.locator(".badge")).toHaveText([
    ...Array<string>(4).fill("draw"),
    ...Array<string>(4).fill("loss in 6"),
  ]);
  await moves.getByRole("button", { name: "c2" }).click();
  await expect(headline).toHaveText("cross to move. Best play wins for cross in 5 moves.");

  await visitor.labelled("Opponent").selectOption("cross");
  for (const left of [4, 2]) {
    await expect(headline).toContainText(`nought to move. Best play wins for cross in ${left}`);
    await moves.getByRole("button").first().click();
  }
  await expect(headline).toHaveText("cross has won.");
  await visitor.button("Undo").click();
  await expect(headline).toContainText("nought to move. Best play wins for cross in 2");

  // A move of two cells takes two presses.
  await page.locator('[data-example="dobutsu"]').click();
  await visitor.button("b1").click();
  await expect(moves.getByRole("button")).toHaveCount(2);
  await visitor.button("a2").click();
  await expect(visitor.labelled("Moves so far")).toContainText("b1a2");
});
