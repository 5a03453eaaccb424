// A drawing of a circuit, in a frame.

import { view } from "../../../simulator/judge/src/tell/viewer.mjs";
import { download, make, marked, within } from "../dom.js";

export class Drawing {
  private address = "";

  constructor(private readonly root: HTMLElement) {}

  clear(): void {
    URL.revokeObjectURL(this.address);
    this.root.hidden = true;
    within(this.root)(".frame-holder").replaceChildren();
  }

  /** `file` is what it is called as a download. */
  show(html: string, file: string): void {
    const find = within(this.root);
    this.clear();
    this.address = URL.createObjectURL(new Blob([html], { type: "text/html" }));
    const frame = make("iframe", { title: "The circuit, drawn" });
    frame.sandbox.add("allow-same-origin");
    // Until it has loaded, it would swallow a drop.
    frame.style.pointerEvents = "none";
    frame.src = this.address;
    frame.onload = () => {
      const inside = frame.contentDocument;
      if (!inside) return;
      for (const passage of inside.querySelectorAll("aside :is(h2, p, li)")) {
        for (const node of [...passage.childNodes]) {
          if (node.nodeType === Node.TEXT_NODE) node.replaceWith(...marked(node.textContent ?? ""));
        }
      }
      // The frame may run no script, so the page runs the report's for it.
      view(inside);
      // While files are dragged, the style sheet lets them through to the page. Dropped on the
      // frame, they would be gone with it.
      inside.addEventListener("dragenter", () => document.body.classList.add("dropping"));
      frame.style.pointerEvents = "";
    };
    find(".frame-holder").append(frame);
    find(".download-drawing").onclick = () => download(file, html);
    this.root.hidden = false;
  }
}
