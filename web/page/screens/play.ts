// Playing the bundled games.

import type { Choice } from "../choice.js";
import { showChoice } from "../chooser.js";
import { within } from "../dom.js";
import { Stage } from "../stage.js";
import type { Screen } from "./screen.js";

/** About how long the default game tests the CPU and draws, before its title is whole. */
const LOADING_MS = 1300;

export function playScreen(root: HTMLElement, choice: Choice): Screen {
  const find = within(root);
  const stage = new Stage(find(".stage"));
  let playing: string | undefined;
  const show = () => {
    playing = choice.signature;
    find(".behind").hidden = true;
    const headStart = choice.game === choice.games[0] ? LOADING_MS : 0;
    return { setup: { order: choice.order(), headStart }, record: choice.record };
  };
  const update = (isOurs: boolean) => {
    if (root.hidden) return;
    const isBehind = choice.signature !== playing;
    find(".behind").hidden = !isBehind;
    // Another tab must not end a game that is being played.
    if (isBehind && (isOurs || !stage.isTouched)) stage.play(show);
  };
  showChoice(find(".choice"), choice, () => stage.reveal());
  choice.watch(update);
  find("aside").onkeydown = (event) => {
    const isField = event.target instanceof HTMLInputElement;
    const isForGame = event.key.startsWith("Arrow") || (isField && event.key === "Enter");
    if (!isForGame || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    stage.reveal();
    stage.press(event.key, event.code);
  };
  return {
    show() {
      update(true);
      stage.focus();
    },
  };
}
