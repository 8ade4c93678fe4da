import { useMemo } from "preact/hooks";
import { useBench } from "../app.ts";
import type { Table } from "../engine/protocol.ts";
import { SaveButton } from "../parts/inputs.tsx";
import { Warnings } from "../parts/messages.tsx";
import { csv } from "../text/files.ts";
import { approximately, grouped, oneIn, percentage, rounded } from "../text/numbers.ts";

const MOST_SHOWN = 300;

function shownRows({ rows, total }: Table) {
  const shown = rows.slice(0, MOST_SHOWN);
  const largest = shown.map(({ ways }) => BigInt(ways)).reduce((a, b) => (a > b ? a : b), 1n);
  let before = 0n;
  return shown.map(({ values, ways }) => ({
    values,
    ways,
    length: approximately([ways, String(largest)]),
    orMore: String(BigInt(total) - before),
    orLess: String((before += BigInt(ways))),
  }));
}

/** A table with a bar in each row, so that it reads the same to the eye and to a screen reader. */
export function Chart({ table, showsCounts }: { table: Table; showsCounts: boolean }) {
  const { by, rows, total, mean, are_chances } = table;
  const isCumulative = table.is_numeric && are_chances;
  const shown = useMemo(() => shownRows(table), [table]);
  const share = showsCounts ? "share" : "chance";
  const contents = () =>
    csv([
      [...by, showsCounts ? "count" : "ways", "total", ...(are_chances ? [share] : [])],
      ...rows.map(({ values, ways }) => [
        ...values,
        ways,
        total,
        ...(are_chances ? [approximately([ways, total])] : []),
      ]),
    ]);
  return (
    <>
      <Warnings warnings={table.warnings} />
      <div class="scroller" tabIndex={0}>
        <table class="chart" aria-label="Breakdown">
          <thead>
            <tr>
              {by.map((text, column) => (
                <th key={column} scope="col" class="value" title={text}>
                  <code>{text}</code>
                </th>
              ))}
              {are_chances && <td />}
              {are_chances && <th scope="col">{share}</th>}
              <th scope="col" class={showsCounts ? "" : "spare"}>
                {showsCounts ? "count" : "odds"}
              </th>
              {isCumulative && (
                <th scope="col" class="spare">
                  or less
                </th>
              )}
              {isCumulative && <th scope="col">or more</th>}
            </tr>
          </thead>
          <tbody>
            {shown.map(({ values, ways, length, orLess, orMore }, row) => (
              <tr key={row}>
                {values.map((value, column) => (
                  <th key={column} scope="row" class="value">
                    {value}
                  </th>
                ))}
                {are_chances && (
                  <td class="bar">
                    <span style={{ width: `${100 * length}%` }} />
                  </td>
                )}
                {are_chances && <td title={`${ways}/${total}`}>{percentage([ways, total])}</td>}
                <td class={showsCounts ? "" : "faint spare"}>
                  {showsCounts ? grouped(ways) : oneIn([ways, total])}
                </td>
                {isCumulative && <td class="faint spare">{percentage([orLess, total])}</td>}
                {isCumulative && <td class="faint">{percentage([orMore, total])}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="flow">
        <SaveButton file={`${useBench().stem}-breakdown.csv`} contents={contents} />
        {rows.length > shown.length && (
          <span>
            These are the first {MOST_SHOWN} rows. The CSV has all {grouped(rows.length)}.
          </span>
        )}
        {mean && (
          <span class="exact">
            The mean is <strong>{rounded(mean)}</strong>
            <span class="faint">, exactly {mean[1] === "1" ? mean[0] : mean.join("/")}</span>
          </span>
        )}
      </p>
    </>
  );
}
