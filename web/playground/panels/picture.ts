/** The picture of a fragment shader, and a field for each of its uniforms. */

import { byId, make, prose } from "../dom.js";
import type { Scene } from "../picture/scene.js";
import type { Control } from "../picture/uniforms.js";
import type { PainterApi } from "../picture/worker.js";
import { Service } from "../service.js";

/** An array of structs can have thousands. */
const MOST_FIELDS = 48;

export class PicturePanel {
  readonly #painter = new Service<PainterApi>("picture-worker.js");
  readonly #canvas = byId<HTMLCanvasElement>("canvas");
  readonly #changed: () => void;
  #scene: Scene | undefined;
  #values: Record<string, string> = {};
  /** The controls that have fields, as JSON. */
  #listed = "";
  #seconds = 0;
  #pointer: [number, number] = [this.#canvas.width / 2, this.#canvas.height / 2];
  #isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  #isDrawing = false;
  #isStale = false;

  /** `changed` is told when the user has typed a value. */
  constructor(changed: () => void) {
    this.#changed = changed;
    byId("play").addEventListener("click", () => {
      this.#isPlaying = !this.#isPlaying;
      this.#redraw();
    });
    this.#canvas.addEventListener("pointermove", (event) => this.#point(event));
    // In a narrow window the panel is out of sight at times, and nothing is drawn then.
    new ResizeObserver(() => this.#redraw()).observe(byId("picture"));
  }

  /** `values` is the project's, and is edited in place. */
  show(scene: Scene, values: Record<string, string>): void {
    if (values !== this.#values) [this.#seconds, this.#listed] = [0, ""];
    [this.#scene, this.#values] = [scene, values];
    byId("picture").dataset.state = byId("picture").dataset.state === "drawn" ? "drawn" : "waiting";
    this.#redraw();
  }

  /** With `absent`, a wide window gives the panel's room to the output. */
  say(message: string, state: "absent" | "failed"): void {
    this.#scene = undefined;
    byId("picture-message").replaceChildren(...prose(message));
    byId("picture").dataset.state = state;
  }

  #point({ offsetX, offsetY }: PointerEvent): void {
    const { width, height, clientWidth, clientHeight } = this.#canvas;
    const down = offsetY / clientHeight;
    this.#pointer = [(width * offsetX) / clientWidth, height * (this.#scene?.isTopDown ? down : 1 - down)];
    if (this.#listed.includes("the pointer")) this.#redraw();
  }

  /** Draws until nothing has changed since the last frame, one frame at a time. */
  async #redraw(): Promise<void> {
    this.#isStale = true;
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    while (this.#isStale && this.#scene && byId("picture").offsetParent) {
      this.#isStale = false;
      const start = performance.now();
      if (await this.#draw(this.#scene)) {
        await new Promise(requestAnimationFrame);
        this.#seconds += Math.min(performance.now() - start, 250) / 1000;
        this.#isStale = true;
      }
    }
    this.#isDrawing = false;
  }

  /** Tells whether the picture moves. */
  async #draw(scene: Scene): Promise<boolean> {
    const moment = { seconds: this.#seconds, pointer: this.#pointer, values: this.#values };
    try {
      const { image, controls } = await this.#painter.call((painter) => painter.draw(scene, moment));
      if (scene === this.#scene) this.#present(image, scene, controls);
      image.close();
      return this.#isPlaying && controls.some((it) => it.isAnimated && !this.#values[it.name]);
    } catch (reason) {
      if (scene === this.#scene) this.say(`WebGL 2 cannot draw this shader: ${(reason as Error).message}`, "failed");
      return false;
    }
  }

  #present(image: ImageBitmap, { isTopDown }: Scene, controls: Control[]): void {
    const context = this.#canvas.getContext("2d");
    // WebGL puts row 0 at the bottom.
    context?.setTransform(1, 0, 0, isTopDown ? -1 : 1, 0, isTopDown ? image.height : 0);
    context?.drawImage(image, 0, 0);
    byId("picture").dataset.state = "drawn";

    const [play, label] = [byId("play"), this.#isPlaying ? "Pause" : "Play"];
    play.hidden = !controls.some((it) => it.isAnimated);
    if (play.textContent !== label) play.textContent = label;
    if (this.#listed === JSON.stringify(controls)) return;
    this.#listed = JSON.stringify(controls);
    byId("uniforms").replaceChildren(...controls.slice(0, MOST_FIELDS).map((control) => this.#field(control)));
  }

  #field({ name, fallback }: Control): HTMLElement {
    const input = make("input", { placeholder: fallback, value: this.#values[name] ?? "", spellcheck: false });
    input.addEventListener("input", () => {
      this.#values[name] = input.value;
      this.#changed();
      this.#redraw();
    });
    return make("label", {}, make("span", { title: name }, name), input);
  }
}
