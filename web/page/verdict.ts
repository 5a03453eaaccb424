// A card that says how a circuit or a program did.

import { make, marked, prose, stamp } from "./dom.js";
import { problemCards } from "./problems.js";
import type { Verdict } from "./wasm/symphony.js";

export type Outcome = Verdict["outcome"];

export const BADGES: Record<Outcome, string> = {
  pass: "Passes",
  fail: "Fails",
  not_judged: "No verdict",
};

/** Fills `card` and shows it. `more` follows the summary. */
export function showVerdict(
  card: HTMLElement,
  title: string,
  verdict: Partial<Verdict> & { outcome: Outcome },
  ...more: Node[]
): void {
  const { outcome, summary = "", details = "", notes = [], problems = [] } = verdict;
  const find = stamp("#verdict", card);
  [card.hidden, card.dataset.state] = [false, outcome];
  find(".title").textContent = title;
  find(".badge").textContent = BADGES[outcome];
  find(".summary").append(...prose(summary));
  card.append(...more, ...problemCards(problems));
  if (details) card.append(make("pre", { className: "details", tabIndex: 0 }, ...marked(details)));
  card.append(...notes.map((note) => make("p", { className: "note" }, ...prose(note))));
}
