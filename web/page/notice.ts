// One message at a time, at the top of the window wherever the page is scrolled to.

import { find, make } from "./dom.js";
import { problemCards, remedyButton } from "./problems.js";
import type { Remedy } from "./refusal.js";
import type { Problem } from "./wasm/symphony.js";

export function notify(problems: Problem[], remedy?: Remedy): void {
  const close = make("button", {}, "Close");
  const buttons = make("div", { className: "row" }, remedy && remedyButton(remedy), close);
  buttons.addEventListener("click", dismiss, { capture: true });
  find("#notice").replaceChildren(...problemCards(problems), buttons);
}

export function dismiss(): void {
  find("#notice").replaceChildren();
}
