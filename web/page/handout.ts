// A program's text for the game, to copy or to download. A click waits for the build of what is
// shown, and of the files as they are on the disk.

import { copy, counted, download, stamp } from "./dom.js";
import { Task, employ, type Run, type Supply } from "./task.js";
import type { Order, Text } from "./wasm/symphony.js";
import type { Readings } from "./worker/messages.js";

export interface Offer {
  /** It may throw, to say why there is nothing to build. */
  order: () => Order;
  supply?: Supply;
  /** Called if a click has found that the files have changed. */
  onReread?: () => void;
}

interface Built {
  text: string;
  read: Readings;
}

export class Handout {
  private readonly buttons: HTMLFieldSetElement;
  private readonly status: HTMLElement;
  private readonly copied: HTMLElement;
  private readonly task: Task;
  private latest?: { offer: Offer; built: Promise<Built | undefined> };

  constructor(root: HTMLElement) {
    const find = stamp("#handout", root);
    this.buttons = find("fieldset", HTMLFieldSetElement);
    [this.status, this.copied] = [find(".built"), find("output")];
    this.task = new Task(find(".task"));
    find(".copy").onclick = () => copy(this.text(), this.copied);
    // A failure is shown where the build was.
    find(".download").onclick = () =>
      this.text().then(
        (text) => download("main.asm", text),
        () => undefined,
      );
  }

  withdraw(): void {
    this.task.clear();
    this.latest = undefined;
    this.buttons.disabled = true;
    this.status.textContent = this.copied.textContent = "";
  }

  offer(offer: Offer, changed?: string): void {
    this.withdraw();
    this.task.start(async (run) => {
      const building = this.build(run, offer, changed);
      const latest = (this.latest = { offer, built: building.catch(() => undefined) });
      this.buttons.disabled = false;
      await building.catch((thrown: unknown) => {
        if (this.latest === latest) this.buttons.disabled = true;
        throw thrown;
      });
    });
  }

  private async build(run: Run, offer: Offer, changed?: string): Promise<Built> {
    if (changed !== undefined) {
      await offer.supply?.reread(run, changed);
      offer.onReread?.();
    }
    const order = offer.order();
    const done = await employ(run, offer.supply, { job: "buildText", args: [order] });
    done.worker.terminate();
    const { text, instructions, warnings } = done.result as Text;
    const size = `${counted(instructions, "instruction")}, ${Math.ceil(text.length / 1000)} KB`;
    // A project may name an instruction set itself.
    const isa =
      order.isa?.split("/").pop() ?? (!/\.toml$/i.test(order.program) && "stock Symphony");
    this.status.textContent = isa ? `Built for ${isa}: ${size}` : size;
    this.task.report(warnings);
    return { text, read: done.read };
  }

  private async text(): Promise<string> {
    for (;;) {
      const { latest } = this;
      const built = await latest?.built;
      const changed = built && (await latest?.offer.supply?.changed(built.read));
      if (latest !== this.latest) continue;
      if (!latest || !built) throw new Error("there is no text");
      if (changed === undefined) return built.text;
      this.offer(latest.offer, changed);
    }
  }
}
