import { join } from "shlex";
import type { Space } from "../engine/protocol.ts";

export const repeated = (flag: string, values: string[]) => values.flatMap((it) => [flag, it]);

/** A call of the command line on a space, as a POSIX shell takes it. */
export function command(
  name: string,
  model: string,
  space: Space,
  { options = [], argument }: { options?: string[]; argument?: string } = {},
) {
  const all = [
    ...options,
    ...space.set.flatMap(([param, value]) => ["--set", `${param}=${value}`]),
    ...repeated("--where", space.conditions),
    ...repeated("--without", space.without),
    ...(space.up_to.length > 0 ? ["--up-to", space.up_to.join(",")] : []),
  ];
  if (argument === undefined) return join(["enumera", name, model, ...all]);
  // After `--`, nothing is taken for an option.
  const rest = argument.startsWith("-") ? [...all, "--", argument] : [argument, ...all];
  return join(["enumera", name, model, ...rest]);
}
