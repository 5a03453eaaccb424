// A game's picture, as large as its box allows.

/** A whole number of the display's pixels to each is sharpest, and is worth this much of the size. */
const LEAST_SHARE = 0.9;

/** A picture that would be smaller than this cannot be read, so its black margins are left out. */
const SMALLEST_SCALE = 0.8;
/** The least that is then shown, and what is shown round the rest, in the picture's pixels. */
const [LEAST_SIDE, MARGIN] = [256, 8];

/** From `left` up to but not including `right`. */
interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** `area`, grown to hold every pixel that is not black. */
function grown(area: Area | undefined, { data, width, height }: ImageData): Area | undefined {
  let { left, top, right, bottom } = area ?? { left: width, top: height, right: 0, bottom: 0 };
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      if (!(data[at] || data[at + 1] || data[at + 2])) continue;
      [left, right] = [Math.min(left, x), Math.max(right, x + 1)];
      [top, bottom] = [Math.min(top, y), Math.max(bottom, y + 1)];
    }
  }
  return left < right ? { left, top, right, bottom } : undefined;
}

/** The start and the length of what is shown of one side. */
function span(from: number, to: number, side: number): [number, number] {
  const length = Math.min(Math.max(to - from + 2 * MARGIN, LEAST_SIDE), side);
  return [Math.max(0, Math.min(Math.round((from + to - length) / 2), side - length)), length];
}

export class Display {
  /** The picture at its own size. */
  private readonly source = new OffscreenCanvas(1, 1);
  private image?: ImageData;
  /** It only grows, so that the picture keeps still. */
  private used?: Area;

  constructor(
    private readonly box: HTMLElement,
    private readonly canvas: HTMLCanvasElement,
  ) {
    new ResizeObserver(() => this.paint()).observe(box);
  }

  clear(): void {
    this.image = this.used = undefined;
    this.canvas.getContext("2d")?.reset();
  }

  show(image: ImageData): void {
    if (image.width !== this.image?.width || image.height !== this.image.height) {
      [this.source.width, this.source.height, this.used] = [image.width, image.height, undefined];
    }
    this.image = image;
    this.source.getContext("2d")?.putImageData(image, 0, 0);
    this.paint();
  }

  private scaleFor(width: number, height: number): number {
    return Math.min(this.box.clientWidth / width, this.box.clientHeight / height);
  }

  private paint(): void {
    const { image, canvas } = this;
    const context = canvas.getContext("2d");
    if (!image || !context || this.box.clientWidth === 0) return;
    const isCropped = this.scaleFor(image.width, image.height) < SMALLEST_SCALE;
    const used = (this.used = isCropped ? grown(this.used, image) : undefined);
    const [x, width] = span(used?.left ?? 0, used?.right ?? image.width, image.width);
    const [y, height] = span(used?.top ?? 0, used?.bottom ?? image.height, image.height);

    const room = this.scaleFor(width, height) * devicePixelRatio;
    const scale = Math.floor(room) >= LEAST_SHARE * room ? Math.floor(room) : room;
    // Small pixels would be uneven, so they are made larger in whole steps, and then shrunk smoothly.
    const isSmoothed = !Number.isInteger(scale) && scale < 4;
    const steps = isSmoothed ? Math.ceil(scale) : 1;
    if (canvas.width !== width * steps || canvas.height !== height * steps) {
      [canvas.width, canvas.height] = [width * steps, height * steps];
    }
    canvas.style.imageRendering = isSmoothed ? "auto" : "pixelated";
    canvas.style.width = `${(width * scale) / devicePixelRatio}px`;
    canvas.style.height = `${(height * scale) / devicePixelRatio}px`;
    context.imageSmoothingEnabled = false;
    context.drawImage(this.source, x, y, width, height, 0, 0, canvas.width, canvas.height);
  }
}
