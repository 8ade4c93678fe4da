import { mkdirSync, readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { shell } from "./native.ts";
import { builtIn, test, Visitor } from "./visitor.ts";

test("one's own game gets a count, odds and a solution, and goes to a friend", async ({
  visitor,
  page,
  browser,
}) => {
  await visitor.open({ text: builtIn("dice") });
  await visitor.button("New").click();
  await visitor.labelled("size").fill("2");
  // Each diagonal is filled freely, and a stone's neighbours may not be of its colour.
  await expect(visitor.count).toHaveText("70");
  await visitor.append("# mine");
  await visitor.choose("Odds");
  await visitor.labelled("Event").fill("turn == white");
  await expect(visitor.labelled("Fraction")).toHaveText("1/2");
  await visitor.choose("Play");
  await visitor.button("Solve the game").click();
  await visitor.button("Best move").click();
  const headline = /^black to move\. Best play wins for/;
  await expect(visitor.answer.getByRole("status")).toHaveText(headline);
  await visitor.button("Share").click();
  const link = await visitor.labelled("Link").inputValue();
  await expect(page).toHaveURL(link);

  const friend = new Visitor(await browser.newPage());
  await friend.page.goto(link);
  await expect(friend.count).toHaveText("70");
  await expect(friend.answer.getByRole("status")).toHaveText(headline);
  await friend.page.close();
});

test("an edit outlives a reload, an example, a link and another tab", async ({
  visitor,
  page,
  context,
}) => {
  const text = (name: string) => `name = "${name}"\nboard.files = 3\npieces.disc = {}\n`;
  const draft = (name: string) => visitor.labelled("Your work").getByText(name, { exact: true });
  await visitor.open({ text: text("First"), view: "odds" });
  await visitor.append(`rules.some = "has(disc)"`);
  await page.reload();
  await expect(visitor.count).toHaveText("7");

  await visitor.append(`\nrules.few = "count(disc) < 3"`);
  await visitor.example("chess960");
  await expect(visitor.count).toHaveText("960");
  await visitor.open({ text: text("Second"), view: "odds" });
  await expect(visitor.count).toHaveText("8");
  await draft("First").click();
  await expect(visitor.count).toHaveText("6");

  const other = new Visitor(await context.newPage());
  await other.page.goto("/");
  await expect(other.count).toHaveText("6");
  await other.labelled("Model text").fill(text("There"));
  await expect(draft("There")).toBeVisible();
  await visitor.labelled("Model text").fill(text("Here"));
  const names = visitor.labelled("Your work").locator("strong");
  await expect(names).toHaveText(["Here", "There", "Second"]);

  await page.goto(`${page.url().slice(0, -40)}`);
  await expect(page.getByRole("alert")).toContainText("This link is damaged");
  await expect(visitor.labelled("Model text")).toContainText("Here");
});

test("text from a link stays text in the page, a table and a command", async ({
  visitor,
  page,
}, info) => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = `name = "${markup}"\nabout = "${markup}"\n[board]\nfiles = 1\n[pieces]\ndisc = {}`;
  const label = `=1+1 ${markup} $(touch ran) \`touch ran\``;
  await visitor.open({
    text,
    view: "odds",
    ask: "table",
    by: [`'${label}' if has(disc) else 'no'`],
  });
  await expect(visitor.answer.getByRole("rowheader")).toHaveText([label, "no"]);
  await expect(page.getByRole("heading", { name: markup })).toBeVisible();
  await expect(page.locator("img[src=x]")).toHaveCount(0);
  expect((await visitor.saved(visitor.button("Save CSV"))).text).toContain(`"'${label}"`);

  const folder = info.outputPath("folder");
  mkdirSync(folder);
  const words = shell(`enumera() { printf '%s\\n' "$@"; }; ${await visitor.command()}`, folder);
  expect(words).toContain(`img-src-x-onerror-alert-1.toml\n--by\n'${label}' if`);
  expect(readdirSync(folder)).toEqual([]);
});
