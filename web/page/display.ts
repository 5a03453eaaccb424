// A game's picture, as large as its box allows.

/** A whole number of the display's pixels to each is sharpest, and is worth this much of the size. */
const LEAST_SHARE = 0.9;

export class Display {
  /** The picture at its own size. */
  private readonly source = new OffscreenCanvas(1, 1);

  constructor(
    private readonly box: HTMLElement,
    private readonly canvas: HTMLCanvasElement,
  ) {
    new ResizeObserver(() => this.fit()).observe(box);
  }

  clear(): void {
    this.source.getContext("2d")?.reset();
    this.paint();
  }

  show(image: ImageData): void {
    const isResized = image.width !== this.source.width || image.height !== this.source.height;
    if (isResized) [this.source.width, this.source.height] = [image.width, image.height];
    this.source.getContext("2d")?.putImageData(image, 0, 0);
    if (isResized) this.fit();
    else this.paint();
  }

  private fit(): void {
    const [{ width, height }, { style }] = [this.source, this.canvas];
    const across = Math.min(this.box.clientWidth / width, this.box.clientHeight / height);
    const room = across * devicePixelRatio;
    const scale = Math.floor(room) >= LEAST_SHARE * room ? Math.floor(room) : room;
    // Small pixels would be uneven, so they are made larger in whole steps, and then shrunk smoothly.
    const isSmoothed = !Number.isInteger(scale) && scale < 4;
    const steps = isSmoothed ? Math.ceil(scale) : 1;
    [this.canvas.width, this.canvas.height] = [width * steps, height * steps];
    style.imageRendering = isSmoothed ? "auto" : "pixelated";
    style.width = `${(width * scale) / devicePixelRatio}px`;
    style.height = `${(height * scale) / devicePixelRatio}px`;
    this.paint();
  }

  private paint(): void {
    const context = this.canvas.getContext("2d");
    if (!context) return;
    context.imageSmoothingEnabled = false;
    context.globalCompositeOperation = "copy";
    context.drawImage(this.source, 0, 0, this.canvas.width, this.canvas.height);
  }
}
