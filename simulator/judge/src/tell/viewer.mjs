// Pans and zooms the boards of a drawing, and follows its links.

/** @typedef {{ x: number, y: number, width: number, height: number }} Area In cells of the grid. */

/** How many pixels a cell has at most when a link is followed. Captions can be read at half that. */
const READABLE = 20;
/** With fewer pixels to a cell, a board is drawn in outline. */
const FAR = 5;
/** The narrowest and the widest view, in cells. The grid has 65,536. */
const [NARROWEST, WIDEST] = [8, 200_000];
/** How many pixels a pointer may move in a click. */
const CLICK = 5;
/** What a button or a key zooms by. */
const STEP = 1.6;

/**
 * Makes a drawing work. It may lie in a frame that runs no script of its own.
 * @param {Document} page
 */
export function view(page) {
  /** @type {(selector: string, root?: ParentNode) => HTMLElement} */
  const find = (selector, root = page) => /** @type {HTMLElement} */ (root.querySelector(selector));
  /** @type {(event: Event, selector: string) => Element | null} */
  const hit = (event, selector) => /** @type {Element} */ (event.target).closest(selector);
  const boards = find(".boards");
  let section = find("section:not([hidden])");
  const svg = () => /** @type {SVGSVGElement} */ (section.querySelector("svg"));
  /** @type {HTMLElement[]} The boards that were left, the latest last. */
  const visited = [];

  /** @param {Element} element */
  function areaOf(element) {
    const numbers = element.getAttribute("data-area")?.split(" ").map(Number);
    const [x = 0, y = 0, width = 0, height = 0] = numbers ?? [];
    return { x, y, width, height };
  }

  /** @param {Area} area */
  function show({ x, y, width, height }) {
    svg().setAttribute("viewBox", [x, y, width, height].join(" "));
    svg().classList.toggle("far", scale() < FAR);
  }

  /** How many pixels a cell has. */
  function scale() {
    return svg().getScreenCTM()?.a ?? READABLE;
  }

  /** @param {Area} area */
  function centre({ x, y, width, height }) {
    // In a frame that is folded away, the board has no size yet.
    const across = Math.max(width + 4, (svg().clientWidth || 600) / READABLE);
    const down = Math.max(height + 4, svg().clientHeight / READABLE);
    show({ x: x + (width - across) / 2, y: y + (height - down) / 2, width: across, height: down });
  }

  /** @type {(right: number, down: number) => void} Moves the board by so many pixels. */
  const pan = (right, down) => {
    const { x, y, width, height } = svg().viewBox.baseVal;
    show({ x: x - right / scale(), y: y - down / scale(), width, height });
  };

  /** @type {(factor: number, pointer?: MouseEvent) => void} What is under the pointer stays there. */
  const zoom = (factor, pointer) => {
    const { x, y, width, height } = svg().viewBox.baseVal;
    const fixed = pointer
      ? new DOMPoint(pointer.clientX, pointer.clientY).matrixTransform(
          svg().getScreenCTM()?.inverse(),
        )
      : { x: x + width / 2, y: y + height / 2 };
    const ratio = Math.min(Math.max(width / factor, NARROWEST), WIDEST) / width;
    show({
      x: fixed.x + (x - fixed.x) * ratio,
      y: fixed.y + (y - fixed.y) * ratio,
      width: width * ratio,
      height: height * ratio,
    });
  };

  /** @param {HTMLElement} next */
  function turnTo(next) {
    section.hidden = true;
    section = next;
    section.hidden = false;
    find(".back").toggleAttribute("disabled", visited.length === 0);
    choose(null);
  }

  /** @param {Element | null} chosen A component or a net, whose details are then shown. */
  function choose(chosen) {
    page.querySelector(".chosen")?.classList.remove("chosen");
    chosen?.classList.add("chosen");
    find("output").textContent = chosen?.querySelector(":scope > title")?.textContent ?? "";
  }

  /** @param {Element} link To a board, or to a component on one. */
  function follow(link) {
    const target = find(link.getAttribute("href") ?? "");
    const next = /** @type {HTMLElement} */ (target.closest("section"));
    if (next !== section) visited.push(section);
    turnTo(next);
    centre(areaOf(link.hasAttribute("data-area") ? link : section));
    if (target !== section) choose(target);
  }

  /** @type {Map<number, PointerEvent>} The last event of each finger or button that is down. */
  const pointers = new Map();
  let dragged = 0;
  boards.onpointerdown = (event) => {
    if (pointers.size === 0) dragged = 0;
    if (event.button === 0 && hit(event, "svg")) pointers.set(event.pointerId, event);
  };
  page.onpointerup = page.onpointercancel = (event) => pointers.delete(event.pointerId);
  page.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((it) => it !== event);
    /** @type {(a: MouseEvent, b: MouseEvent) => number} */
    const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    dragged += distance(event, last);
    if (dragged > CLICK) boards.setPointerCapture(event.pointerId);
    if (other) zoom((distance(event, other) + 1) / (distance(last, other) + 1), other);
    else pan(event.clientX - last.clientX, event.clientY - last.clientY);
  };
  boards.ondragstart = (event) => {
    event.preventDefault();
  };
  boards.onwheel = (event) => {
    event.preventDefault();
    // Some browsers count in lines.
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
    zoom(STEP ** (-pixels / 200), event);
  };
  boards.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    /** @type {(plus: string, minus: string) => number} */
    const sign = (plus, minus) => Number(event.key === plus) - Number(event.key === minus);
    const [right, down] = [sign("ArrowLeft", "ArrowRight"), sign("ArrowUp", "ArrowDown")];
    if (right || down) pan(80 * right, 80 * down);
    else if (sign("+", "-")) zoom(STEP ** sign("+", "-"));
  };
  page.onclick = (event) => {
    const link = hit(event, "a[href]");
    if (link) event.preventDefault();
    if (hit(event, "svg") && dragged > CLICK) return;
    if (link) follow(link);
    else if (hit(event, "svg")) choose(hit(event, ".part, .net"));
    else if (hit(event, ".in")) zoom(STEP);
    else if (hit(event, ".out")) zoom(1 / STEP);
    else if (hit(event, ".whole")) centre(areaOf(svg()));
    else if (hit(event, ".back")) turnTo(visited.pop() ?? section);
  };
  page.defaultView?.addEventListener("resize", () => {
    show(svg().viewBox.baseVal);
  });

  const first = page.querySelector("a.start");
  if (first) follow(first);
  else centre(areaOf(section));
}
