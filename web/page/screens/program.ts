// Running a player's own program.

import { variantName } from "../choice.js";
import { within } from "../dom.js";
import { onPick, type Source } from "../files.js";
import { Handout } from "../handout.js";
import { Stage } from "../stage.js";
import { NO_FILES, Task, ask, type Run } from "../task.js";
import type { Screen } from "./screen.js";

/** Puts `options` into a list, which keeps its choice if it can, and shows only if it has several. */
function fill(list: HTMLSelectElement, options: HTMLOptionElement[]): void {
  const chosen = list.value;
  list.replaceChildren(...options);
  if (options.some((option) => option.value === chosen)) list.value = chosen;
  list.labels.forEach((label) => (label.hidden = options.length < 2));
}

export function programScreen(root: HTMLElement): Screen {
  const find = within(root);
  const [task, stage] = [new Task(find(".drop .task")), new Stage(find(".stage"), find(".log"))];
  const handout = new Handout(find(".handout"));
  const [list, variants] = [
    find(".programs", HTMLSelectElement),
    find(".variants", HTMLSelectElement),
  ];
  const input = find(".input", HTMLTextAreaElement);
  let [files, isa] = [NO_FILES, undefined as string | undefined];

  const clear = () => {
    stage.stop();
    handout.withdraw();
  };
  const play = () => {
    const order = { program: list.value, variant: variants.value || undefined, isa };
    stage.play({ setup: { order, input: input.value }, files, record: `own/${order.program}` });
    handout.offer(order, files);
  };
  const open = async (run: Run) => {
    clear();
    find(".name").textContent = isa ? `${list.value}, for ${isa}` : list.value;
    const all = await ask(run, files, "variantsOf", list.value);
    fill(
      variants,
      all.map((variant) => new Option(variantName(variant), variant.name ?? "")),
    );
    play();
  };
  const take = (source: Source) =>
    task.start(async (run) => {
      clear();
      find(".again").onclick = () => take(source);
      try {
        files = await source(run);
        const found = await ask(run, files, "findPrograms");
        isa = found.isa;
        fill(
          list,
          found.programs.map((path) => new Option(path, path)),
        );
      } catch (thrown) {
        find(".results").hidden = true;
        throw thrown;
      }
      find(".results").hidden = false;
      root.classList.add("begun");
      await open(run);
      stage.focus();
    });

  onPick(root, take);
  list.onchange = () => task.start(open);
  variants.onchange = input.onchange = play;
  return { take };
}
