import Papa from "papaparse";

const TYPES: Record<string, string> = { svg: "image/svg+xml", csv: "text/csv" };

/** What a spreadsheet would run, which a negative number is not. */
const FORMULA = /^(?!-\d+$)[=+\-@\t\r]/;

export const csv = (rows: (string | number)[][]) =>
  Papa.unparse(rows, { escapeFormulae: FORMULA }) + "\r\n";

/** A name that is safe in any file system and shell. */
export function stem(name: string | null) {
  const words = (name ?? "").toLowerCase().match(/[\p{L}\p{N}]+/gu);
  return words?.join("-").slice(0, 40) ?? "model";
}

export function save(name: string, contents: string) {
  const type = TYPES[name.split(".").at(-1) ?? ""] ?? "application/octet-stream";
  const href = URL.createObjectURL(new Blob([contents], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Unlike `File.text`, this heeds a byte order mark. */
export function readText(file: File) {
  return new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsText(file);
  });
}
