// A link's fragment is `1.` and the work as JSON, deflated, in URL-safe Base64. It holds the whole
// text even of a built-in model, which may change. Browsers send no fragment to a server.

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { Base64 } from "js-base64";
import { readWork, type Work } from "./work.ts";

const PREFIX = "#1.";
/** Several times the limit of a model file. */
const MOST_BYTES = 4 << 20;

export const isLink = (fragment: string) => /^#\d+\./.test(fragment);

export const toFragment = (work: Work) =>
  PREFIX + Base64.fromUint8Array(deflateSync(strToU8(JSON.stringify(work))), true);

export function fromFragment(fragment: string): Work {
  if (!fragment.startsWith(PREFIX)) throw new Error("This link comes from a newer page.");
  try {
    const packed = Base64.toUint8Array(fragment.slice(PREFIX.length));
    const json = strFromU8(inflateSync(packed, { out: new Uint8Array(MOST_BYTES) }));
    return readWork(JSON.parse(json));
  } catch (cause) {
    throw new Error("This link is damaged: it may have been cut short on its way.", { cause });
  }
}
