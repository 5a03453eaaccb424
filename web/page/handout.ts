// A program's text for the game: built at once, to copy or to download.

import { copy, download, stamp } from "./dom.js";
import { Task, ask } from "./task.js";
import type { Order } from "./wasm/symphony.js";
import type { Files } from "./worker/messages.js";

export class Handout {
  private readonly buttons: HTMLFieldSetElement;
  private readonly status: HTMLElement;
  private readonly task: Task;
  private text = "";

  constructor(root: HTMLElement) {
    const find = stamp("#handout", root);
    this.buttons = find("fieldset", HTMLFieldSetElement);
    this.status = find("[role=status]");
    this.task = new Task(find(".task"));
    find(".copy").onclick = () => copy(this.text, this.status);
    find(".download").onclick = () => download("main.asm", this.text);
  }

  /** So that an old text cannot be taken for a new choice's. */
  withdraw(): void {
    this.task.clear();
    this.buttons.disabled = true;
    this.status.textContent = "";
  }

  offer(order: Order, files: Files): void {
    this.withdraw();
    this.task.start(async (run) => {
      const { text, instructions, warnings } = await ask(run, files, "buildText", order);
      const [count, size] = [instructions.toLocaleString("en"), Math.ceil(text.length / 1000)];
      this.text = text;
      this.status.textContent = `${count} instructions, ${size} KB`;
      this.buttons.disabled = false;
      this.task.report(warnings);
    });
  }
}
