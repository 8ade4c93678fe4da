// Where the cursor is in a model, judged from the text before it, which is seldom valid as it stands.

export interface Place {
  expects: "table" | "key" | "value" | "string" | "comment";
  /** The keys that lead here, without one that is being typed. */
  path: string[];
}

/** A comment, a string that may lack its end, a word, or one mark. */
const TOKEN =
  /#.*|"""[^]*?(?:"""|$(?![^]))|'''[^]*?(?:'''|$(?![^]))|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|[\p{L}\p{N}_-]+|[^ \t]/gu;
const WHOLE_STRING = /^("""|'''|"(?!"")|'(?!''))[^]*\1$/;

export function placeAtEnd(text: string): Place {
  let expects: Place["expects"] = "key";
  let [table, keys]: [string[], string[]] = [[], []];
  const brackets: { mark: string; keys: string[] }[] = [];

  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const [isLast, inner] = [index + token.length === text.length, brackets.at(-1)];
    if (token.startsWith("#")) {
      if (isLast) expects = "comment";
    } else if (/^["'\p{L}\p{N}_-]/u.test(token)) {
      if (expects !== "value") keys.push(...(isLast ? [] : [token.replace(/["']/g, "")]));
      else if (isLast && /^["']/.test(token) && !WHOLE_STRING.test(token)) expects = "string";
    } else if (token === "=" || token === ":") {
      expects = "value";
    } else if (token === "[" && expects === "key" && !inner) {
      [expects, table, keys] = ["table", [], []];
    } else if (token === "]" && expects === "table") {
      [expects, table, keys] = ["value", keys, []];
    } else if (token === "[" || token === "{") {
      brackets.push({ mark: token, keys: [...keys] });
      expects = token === "{" ? "key" : "value";
    } else if (token === "]" || token === "}") {
      [expects, keys] = ["value", brackets.pop()?.keys ?? keys];
    } else if (token === "," && inner?.mark === "{") {
      [expects, keys] = ["key", [...inner.keys]];
    } else if (token === "\n" && !inner) {
      [expects, keys] = ["key", []];
    }
  }
  return { expects, path: [...table, ...keys] };
}
