// Playing the bundled games.

import { showChoice, type Choice } from "../choice.js";
import { within } from "../dom.js";
import { Stage } from "../stage.js";
import { NO_FILES } from "../task.js";
import type { Screen } from "./screen.js";

/** About how long the default game tests the CPU and draws, before its title is whole. */
const LOADING_MS = 1300;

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
    const headStart = choice.game === choice.games[0] ? LOADING_MS : 0;
    stage.play({ setup: { order, headStart }, files: NO_FILES, record });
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
