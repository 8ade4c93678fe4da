// The command line, which the page must agree with.

import { execFileSync } from "node:child_process";
import { delimiter, resolve } from "node:path";

const root = resolve(import.meta.dirname, "../..");
const folder =
  process.env.ENUMERA_BIN ?? resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug");

export const binary = resolve(folder, "enumera");

export const enumera = (...words: string[]) =>
  execFileSync(binary, words, { encoding: "utf8" }).trimEnd();

/** Runs a line as a user would who pasted it. */
export function shell(line: string, cwd = root) {
  const env = { ...process.env, PATH: folder + delimiter + process.env.PATH };
  return execFileSync("sh", ["-c", line], { encoding: "utf8", env, cwd }).trimEnd();
}
