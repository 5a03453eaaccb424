// Playing the bundled games.

import { showChoice, type Choice } from "../choice.js";
import { within } from "../dom.js";
import { Stage } from "../stage.js";
import { NO_FILES } from "../task.js";
import type { Screen } from "./screen.js";

export function playScreen(root: HTMLElement, choice: Choice): Screen {
  const find = within(root);
  const stage = new Stage(find(".stage"));
  let isStale = true;
  const play = () => {
    isStale = Boolean(root.hidden);
    if (isStale) return;
    const order = choice.order();
    // A score in another maze is no match for the game's own.
    const record = [order.program, order.variant ?? "", order.maze ? "maze" : ""].join("/");
    stage.play({ setup: { order }, files: NO_FILES, record });
  };
  showChoice(find(".choice"), choice, () => stage.focus());
  choice.addEventListener("change", play);
  return {
    show() {
      if (isStale) play();
      stage.focus();
    },
  };
}
