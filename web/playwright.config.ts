import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const PORT = process.env.ENUMERA_PORT ?? "4178";

const folders = (process.env.PATH ?? "").split(delimiter);
const paths = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
const executablePath = paths.find((path) => existsSync(path));
if (!executablePath) throw new Error(`none of ${NAMES.join(", ")} is on the PATH`);

export default defineConfig({
  testDir: "tests",
  testMatch: process.env.ENUMERA_BENCHMARK ? "*.bench.ts" : "*.spec.ts",
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  // Generous, since the engine is not optimised and other tests share the machine.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  use: {
    baseURL: `http://127.0.0.1:${PORT}`,
    viewport: { width: 1360, height: 900 },
    actionTimeout: 60_000,
    launchOptions: { executablePath, args: ["--disable-gpu"] },
  },
  webServer: {
    command: `npx vite preview --host 127.0.0.1 --port ${PORT} --strictPort --bypass-lock`,
    url: `http://127.0.0.1:${PORT}`,
  },
});
