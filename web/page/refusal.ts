// Errors and warnings as data, for the page and its workers.

import type { Problem, Refusal } from "./wasm/symphony.js";

/** A button that goes with a message. */
export interface Remedy {
  label: string;
  act: () => void;
}

export function error(message: string, ...notes: string[]): Problem {
  return { isError: true, message, quotes: [], notes };
}

export function warning(message: string, ...notes: string[]): Problem {
  return { ...error(message, ...notes), isError: false };
}

/** Carries problems as an exception. */
export class Refused extends Error implements Refusal {
  constructor(readonly problems: Problem[]) {
    super(problems[0]?.message);
  }
}

/** A failure that says nothing about the player's work. With no remedy, trying again may help. */
export class Setback extends Refused {
  constructor(
    problem: Problem,
    readonly remedy?: Remedy,
  ) {
    super([problem]);
  }
}

/** What to tell the player of anything that was thrown. */
export function problemsOf(thrown: unknown): Problem[] {
  if (thrown instanceof Object && "problems" in thrown) return (thrown as Refusal).problems;
  const isExhausted = thrown instanceof RangeError || thrown instanceof WebAssembly.RuntimeError;
  const message = isExhausted
    ? "this is too large or too deeply nested for the browser; the commands take more"
    : "the page could not finish this";
  return [error(message, String(thrown))];
}
