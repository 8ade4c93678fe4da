import { readFileSync } from "node:fs";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { toFragment } from "../src/work/link.ts";
import { readWork, type Work } from "../src/work/work.ts";
import { enumera } from "./native.ts";

export const builtIn = (name: string) => `${enumera("models", name)}\n`;

/** What people do on the page, by the names that they see. */
export class Visitor {
  constructor(readonly page: Page) {}

  open(work: Partial<Work>) {
    return this.page.goto(`/${toFragment(readWork(work))}`);
  }

  labelled(label: string) {
    return this.page.getByLabel(label, { exact: true });
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  choose(name: string) {
    return this.page.getByRole("radio", { name, exact: true }).check();
  }

  example(name: string) {
    return this.page.locator(`[data-example="${name}"]`).click();
  }

  get count() {
    return this.page.locator("output[aria-label=Count]");
  }

  get question() {
    return this.labelled("Question");
  }

  /** The part of the question that shows an answer which is up to date. */
  get answer() {
    return this.question.locator(".answer[aria-busy=false]");
  }

  async command(part = this.question) {
    return (await part.getByLabel("The same on the command line").textContent()) ?? "";
  }

  async append(text: string) {
    await this.labelled("Model text").press("ControlOrMeta+End");
    await this.page.keyboard.insertText(text);
  }

  async saved(button: Locator) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    const text = readFileSync(await download.path(), "utf8");
    return { name: download.suggestedFilename(), text };
  }
}

/** Every test also fails if the page throws, logs an error or asks another host for anything. */
export const test = base.extend<{ visitor: Visitor }>({
  visitor: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== baseURL) faults.push(`asked for ${request.url()}`);
    });
    await use(new Visitor(page));
    expect(faults).toEqual([]);
  },
});
