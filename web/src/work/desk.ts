// The work that is open: how it changes, and how it reaches storage and the address bar.

import { batch, signal } from "@preact/signals";
import { fromFragment, isLink, toFragment } from "./link.ts";
import { drafts, findDraft, forgetDraft, keep, openInAnyTab, openInThisTab } from "./shelf.ts";
import type { Draft } from "./shelf.ts";
import type { Work } from "./work.ts";

/** Browsers limit how often the address may change. */
const ADDRESS_MS = 300;
const OWN_ADDRESS = "own";
const UNKEPT = "This browser cannot store your work. Save the model or copy a link to keep it.";

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** What took typing. An example in which only buttons were pressed is not worth keeping. */
const typing = ({ text, where, event, by, pieces, given, from }: Work) =>
  [text, where, event, by, pieces, given, from] as const;

export class Desk {
  readonly work;
  /** Counts the times that other work was opened. */
  readonly openings = signal(0);
  readonly drafts = signal(drafts());
  readonly notice = signal<string | null>(null);
  id = newId();
  private name = "";
  private isUnkept = false;
  private addressTimer?: ReturnType<typeof setTimeout>;

  /** `examples` are never shelved as they are. The first one opens if there is nothing else. */
  constructor(private readonly examples: [Work, ...Work[]]) {
    // After a reload the address is this page's own, and may lag behind what was stored.
    const isReload = history.state === OWN_ADDRESS && openInThisTab() !== null;
    const stored = openInThisTab() ?? openInAnyTab();
    this.work = signal(stored?.work ?? examples[0]);
    [this.id, this.name] = [stored?.id ?? this.id, stored?.name ?? ""];
    if (!isReload) this.followLink();
    addEventListener("hashchange", () => this.followLink());
    addEventListener("storage", () => (this.drafts.value = drafts()));
  }

  change(changes: Partial<Work>) {
    const before = this.work.value;
    const after = { ...before, ...changes };
    const game = ({ text, set, without, from }: Work) => [text, set, without, from];
    if (!same(game(before), game(after))) after.line = [];
    // Another tab has changed this draft, and its edit must stay too.
    if (!same(findDraft(this.id)?.work ?? before, before)) this.id = newId();
    this.work.value = after;
    this.store();
  }

  open(work: Work, id = drafts().find((draft) => same(draft.work, work))?.id ?? newId()) {
    if (this.isUnkept && !confirm("Your edit is not stored. Leave it all the same?")) return;
    [this.id, this.name] = [id, findDraft(id)?.name ?? ""];
    batch(() => {
      this.work.value = work;
      this.openings.value++;
      this.notice.value = null;
    });
    this.store();
  }

  /** The name comes from the engine, so a little after the text. */
  rename(name: string) {
    if (name === this.name) return;
    this.name = name;
    this.change({});
  }

  /** The list of drafts lags a little behind typing. */
  latest({ id, work }: Draft) {
    return findDraft(id)?.work ?? work;
  }

  forget({ id }: Draft) {
    forgetDraft(id);
    this.drafts.value = drafts();
  }

  link() {
    return new URL(toFragment(this.work.value), location.href).href;
  }

  private followLink() {
    if (!isLink(location.hash)) return;
    try {
      this.open(fromFragment(location.hash));
      // A reload before the address is next written must not follow the link again.
      history.replaceState(OWN_ADDRESS, "");
    } catch (error) {
      this.notice.value = (error as Error).message;
    }
  }

  private store() {
    const { id, name } = this;
    const work = this.work.value;
    const isOwn = !this.examples.some((example) => same(typing(example), typing(work)));
    try {
      if (!isOwn) forgetDraft(id);
      keep({ id, name, work, changed: Date.now() }, isOwn);
      this.isUnkept = false;
    } catch {
      this.isUnkept = isOwn;
      if (isOwn) this.notice.value = UNKEPT;
    }
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => {
      history.replaceState(OWN_ADDRESS, "", this.link());
      this.drafts.value = drafts();
    }, ADDRESS_MS);
  }
}
