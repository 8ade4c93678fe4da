import { mkdirSync, readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { shell } from "./native.ts";
import { builtIn, test, Visitor } from "./visitor.ts";

test("one's own game gets a count, odds and a solution, and goes to a friend", async ({
  visitor,
  page,
  browser,
}) => {
  await page.goto("/");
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
  await expect(visitor.headline).toHaveText(headline);
  await visitor.button("Share").click();
  const link = await visitor.labelled("Link").inputValue();
  await expect(page).toHaveURL(link);

  const friend = new Visitor(await browser.newPage());
  await friend.page.goto(link);
  await expect(friend.count).toHaveText("70");
  await expect(friend.headline).toHaveText(headline);
  await friend.page.close();
});

const small = (name: string) => `name = "${name}"\nboard.files = 3\npieces.disc = {}\n`;

test("an edit outlives a reload, an example, a link and a paste", async ({ visitor, page }) => {
  await visitor.open({ text: small("First"), view: "odds" });
  await visitor.append(`rules.some = "has(disc)"`);
  await page.reload();
  await expect(visitor.count).toHaveText("7");

  await visitor.append(`\nrules.few = "count(disc) < 3"`);
  await visitor.example("magic");
  await visitor.labelled("hand_size").fill("9");
  await visitor.open({ text: small("Second"), view: "odds" });
  await expect(visitor.count).toHaveText("8");
  await visitor.drafts.getByText("First", { exact: true }).click();
  await expect(visitor.count).toHaveText("6");
  await visitor.pasteModel(small("Third"));
  await expect(visitor.drafts).toHaveText([
    /^Third/,
    /^Second/,
    /hand_size = 9/,
    /^Firstrules\.few/,
  ]);
  await expect(visitor.labelled("Your work")).toContainText("may clear what it stores");

  await page.goto(`${page.url().slice(0, -40)}`);
  await expect(page.getByRole("alert")).toContainText("This link is damaged");
  await expect(visitor.labelled("Model text")).toContainText("Third");
});

test("two tabs keep both versions of a draft", async ({ visitor, context }) => {
  await visitor.open({ text: small("Mine"), view: "odds" });
  await visitor.append("# here");
  const other = new Visitor(await context.newPage());
  await other.page.goto("/");
  await other.append(" and there");
  await visitor.example("magic");
  await expect(visitor.drafts.locator("code")).toHaveCount(2);
  const marks = async () => (await visitor.drafts.locator("code").allTextContents()).sort();
  await expect.poll(marks).toEqual(["# here", "# here and there"]);
});

test("a draft from an earlier page opens, and keeps its date", async ({ visitor, page }) => {
  const stored = {
    ...{ id: "1-2", name: "Tic-tac-toe", changed: Date.UTC(2026, 5, 15, 12) },
    work: {
      text: builtIn("tic-tac-toe"),
      view: "play",
      where: "has(cross)",
      line: [{ position: "3/1X1/3", change: "+cross.mark b2", by: "cross" }],
    },
  };
  await visitor.goElsewhere();
  await page.evaluate(
    (json) => localStorage.setItem("enumera.draft.1-2", json),
    JSON.stringify(stored),
  );
  await page.goto("/");
  await visitor.drafts.getByText("Tic-tac-toe").click();
  await expect(visitor.headline).toHaveText("nought to move.");
  await visitor.choose("Odds");
  await visitor.example("magic");
  await expect(visitor.drafts).toHaveText(/Jun 15, 2026/);
});

test("Back shows what its address holds", async ({ visitor, page }) => {
  const title = page.getByRole("region", { name: "Count" }).getByRole("heading");
  await visitor.open({ text: small("A"), view: "odds" });
  await expect(title).toHaveText("A");
  await visitor.goElsewhere();
  await visitor.open({ text: small("B"), view: "odds" });
  await expect(title).toHaveText("B");
  await visitor.example("magic");
  await expect(title).toHaveText("An opening hand");
  await page.goBack();
  await expect(title).toHaveText("B");
  await page.goBack();
  // The page may rewrite its address just then, which ends the wait of `goBack` too soon.
  await page.waitForURL("/elsewhere");
  await page.goBack();
  await expect(title).toHaveText("A");
});

test("work that cannot be stored is not left without a question", async ({ visitor, page }) => {
  await visitor.goElsewhere();
  await page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try {
        localStorage.setItem("full", (localStorage.getItem("full") ?? "") + "x".repeat(size));
      } catch {
        // That much no longer fits.
      }
    }
  });
  await page.goto("/");
  await visitor.append("# mine");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("cannot store your work");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await visitor.example("magic");
  await asked;
  await expect(visitor.labelled("Model text")).toContainText("# mine");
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
