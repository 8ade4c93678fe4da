// Every view fits a phone and a desk. The screenshots in test-results are for people to look at.

import { expect } from "@playwright/test";
import { builtIn, test } from "./visitor.ts";

const SCREENS = {
  phone: {
    viewport: { width: 375, height: 740 },
    isMobile: true,
    hasTouch: true,
    colorScheme: "dark",
  },
  desk: { colorScheme: "light" },
} as const;
const VIEWS = {
  play: "tic-tac-toe",
  samples: "tinyhouse",
  index: "chess960",
  chance: "magic",
  breakdown: "dice",
  heatmap: "minesweeper",
};

for (const [screen, options] of Object.entries(SCREENS)) {
  test.describe(() => {
    test.use(options);
    test(`every view fits a ${screen}`, async ({ visitor, page }, info) => {
      const look = async (view: string) => {
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        expect(width, view).toBeLessThanOrEqual(page.viewportSize()?.width ?? 0);
        const box = await page.locator("main").boundingBox();
        const clip = { x: 0, y: 0, width, height: (box?.height ?? 0) + 70 };
        await page.screenshot({ path: info.outputPath(`${view}.png`), fullPage: true, clip });
      };
      await page.goto("/");
      await expect(page.locator("[data-example=tic-tac-toe]")).toBeAttached();
      for (const [view, example] of Object.entries(VIEWS)) {
        // Without scrolling, which would start the gallery's pictures.
        await page.locator(`[data-example="${example}"]`).dispatchEvent("click");
        await expect(view === "play" ? visitor.labelled("Totals") : visitor.answer).toBeVisible();
        await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
        await look(view);
      }
      if (screen === "phone") await visitor.choose("Model");
      await visitor.append(`more = "has(mien)"`);
      await expect(page.getByRole("alert")).toBeVisible();
      await look("mistake");

      await visitor.button("Examples").click();
      await expect(page.locator("[data-example=tic-tac-toe] img")).toBeInViewport();
      await page.screenshot({ path: info.outputPath("gallery.png") });
    });
  });
}

test("the keyboard alone leaves the editor, changes the view and plays", async ({
  visitor,
  page,
}) => {
  await visitor.open({ text: builtIn("tic-tac-toe"), view: "odds" });
  await expect(visitor.count).toHaveText("5,478");
  const tabTo = async (selector: string) => {
    for (let presses = 0; presses < 40; presses++) {
      await page.keyboard.press("Tab");
      if ((await page.locator(`${selector}:focus`).count()) > 0) return;
    }
    throw new Error(`Tab never reaches ${selector}`);
  };
  await tabTo(".editor-model .cm-content");
  await tabTo(".tabs input");
  await page.keyboard.press("ArrowRight");
  await expect(visitor.answer).toBeVisible();
  await tabTo(".moves button");
  for (const player of ["nought", "cross"]) {
    await page.keyboard.press("Enter");
    await expect(visitor.answer.getByRole("status")).toHaveText(`${player} to move.`);
  }
});
