// Errors and warnings.

import { make, prose } from "./dom.js";
import type { Problem, Quote, Refusal } from "./wasm/symphony.js";

export function error(message: string, ...notes: string[]): Problem {
  return { isError: true, message, quotes: [], notes };
}

export function warning(message: string): Problem {
  return { ...error(message), isError: false };
}

/** Carries problems as an exception. */
export class Refused extends Error implements Refusal {
  constructor(readonly problems: Problem[]) {
    super(problems[0]?.message);
  }
}

/** What to tell the player of anything that was thrown. */
export function problemsOf(thrown: unknown): Problem[] {
  if (thrown instanceof Object && "problems" in thrown) return (thrown as Refusal).problems;
  const advice = "It may be too large or too deeply nested for a browser; the commands take more.";
  return [error("the page could not finish this", advice, String(thrown))];
}

export function problemCards(problems: Problem[]): HTMLElement[] {
  return problems.map(({ isError, message, quotes, notes }) =>
    make(
      "div",
      { className: `problem ${isError ? "error" : "warning"}` },
      make("p", { className: "message" }, ...prose(message)),
      ...quotes.map(quotation),
      ...notes.map((note) => make("p", { className: "note" }, ...prose(note))),
    ),
  );
}

function quotation({ place, line, before, guilty, after, remark }: Quote): HTMLElement {
  const number = make("span", { className: "line" }, String(line));
  return make(
    "figure",
    {},
    make("figcaption", {}, make("b", {}, place), ...prose(remark)),
    make("pre", {}, number, make("span", {}, before, make("mark", {}, guilty || " "), after)),
  );
}
