import { expect } from "@playwright/test";
import { enumera, shell } from "./native.ts";
import { builtIn, test } from "./visitor.ts";

test("the count follows the controls and the text", async ({ visitor, page }) => {
  await page.goto("/");
  await expect(visitor.count).toHaveText("5,478");
  await visitor.choose("Positions");
  await visitor.labelled("mirror").check();
  await visitor.labelled("rotate").check();
  await expect(visitor.count).toHaveText("765");

  await visitor.labelled("Only where").fill("has(cross, a1)");
  await visitor.button("Use the symmetries that hold").click();
  await visitor.labelled("turns").uncheck();
  await visitor.button("Decrease n").click();
  const line = await visitor.command(page.getByRole("region", { name: "Count" }));
  expect(line).toContain("--set n=2 --where 'has(cross, a1)' --without turns --up-to preserved");
  await expect(visitor.count).toHaveText(shell(line));

  await visitor.labelled("Only where").fill("count(cross) == 1 and not has(pieces)");
  await expect(page.getByText("No position keeps all of these")).toBeVisible();

  // A param that is edited in the text wins over its control.
  const queens = builtIn("queens");
  await visitor.open({ text: queens, set: [["n", "5"]] });
  await expect(visitor.count).toHaveText("10");
  await visitor.labelled("Model text").fill(queens.replace("n = 8", "n = 6"));
  await expect(visitor.count).toHaveText("4");
});

test("mistakes are underlined where they are, and words are completed", async ({
  visitor,
  page,
}) => {
  await visitor.open({ text: `# Bäume ♞ 🎲\r\n[board]\r\nfiles = 2\r\n[pieces]\r\nking = {}\r\n` });
  await expect(visitor.count).toHaveText("4");
  await visitor.append(`[rules]\none = "has(kign)"`);
  const underlined = page.locator(".cm-lintRange-error");
  await expect(underlined).toHaveText("kign");
  await expect(page.getByRole("alert")).toContainText("Did you mean king?");

  const typeAndAccept = async (start: string, word: string) => {
    await page.keyboard.type(start);
    await page.getByRole("option", { name: word }).first().click();
  };
  await visitor.labelled("Model text").fill("[board]\nfiles = 2\n[pieces]\nking = { ");
  await typeAndAccept("tot", "total");
  await page.keyboard.insertText(` = 1 }\n[rules]\none = "`);
  await typeAndAccept("has_", "has_all");
  await typeAndAccept("(ki", "king");
  await page.keyboard.type(`, a1)"`);
  await expect(visitor.labelled("Model text")).toContainText(`one = "has_all(king, a1)"`);
  await expect(visitor.count).toHaveText("1");
  await expect(page.locator(".code-function")).toHaveText("has_all");

  await visitor.labelled("Only where").fill("has(king, z9)");
  await expect(underlined).toHaveText("z9");
  await visitor.labelled("Only where").fill("");
  await visitor.append(`\ntwo = "count(king) >= 0"`);
  await expect(page.locator(".cm-lintRange-warning")).toContainText("count");
});

test("a model is saved, and opened as people save it", async ({ visitor, page }) => {
  const text = builtIn("chess960");
  await visitor.open({ text });
  expect(await visitor.saved(visitor.button("Save"))).toEqual({ name: "chess960.toml", text });

  const chooser = page.waitForEvent("filechooser");
  await visitor.button("Open").click();
  const buffer = Buffer.from(`\ufeff${builtIn("magic").replaceAll("\n", "\r\n")}`, "utf16le");
  await (await chooser).setFiles({ name: "magic.toml", mimeType: "text/plain", buffer });
  await expect(visitor.count).toHaveText(enumera("count", "magic"));
});

test("long work shows progress and stops, and too much work is refused", async ({
  visitor,
  page,
}) => {
  await visitor.open({ text: builtIn("queens"), set: [["n", "20"]], view: "odds" });
  await expect(page.getByRole("progressbar", { name: "Counting" })).toHaveAttribute("max", /\d/);
  await visitor.button("Stop").click();
  await expect(page.getByText("Stopped.")).toBeVisible();
  await visitor.button("Run again").click();
  await expect(page.getByRole("progressbar", { name: "Counting" })).toBeVisible();
  await visitor.labelled("n").fill("6");
  await expect(visitor.count).toHaveText("4");

  const text = `board.files = 50\npieces.disc = {}\nmoves.fill = "put(disc, a1)"`;
  await visitor.open({ text, view: "play", solve: true });
  await expect(visitor.question.getByRole("alert")).toContainText("Too large for a browser");
  expect(await visitor.command()).toBe("enumera solve model.toml");
});
