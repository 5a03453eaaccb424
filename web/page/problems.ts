// Errors and warnings, laid out.

import { download, make, prose } from "./dom.js";
import type { Remedy } from "./refusal.js";
import type { Problem, Quote } from "./wasm/symphony.js";

export function problemCards(problems: Problem[]): HTMLElement[] {
  return problems.map(({ isError, message, quotes, notes, upgraded }) =>
    make(
      "div",
      { className: `problem ${isError ? "error" : "warning"}` },
      make("p", { className: "message" }, ...prose(message)),
      ...quotes.map(quotation),
      ...notes.map((note) => make("p", { className: "note" }, ...prose(note))),
      upgraded &&
        remedyButton({
          label: "Download the upgraded spec.isa",
          act: () => download("spec.isa", new Uint8Array(upgraded)),
        }),
    ),
  );
}

export function remedyButton({ label, act }: Remedy): HTMLElement {
  return make("button", { className: "remedy", onclick: act }, label);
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
