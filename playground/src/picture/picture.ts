// The picture's place in the page. Its worker starts with the first fragment shader.

import { find } from "../dom";
import type { Order, Report } from "./messages";

export class Picture {
  readonly #figure = find("#picture");
  readonly #pause = find<HTMLButtonElement>("#pause");
  #worker: Worker | undefined;
  #isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  /** One shader at a time is with the worker; of those that come meanwhile, only the last counts. */
  #isBusy = false;
  #waiting: Uint32Array | null | undefined;

  /** Draws a fragment shader. With `null`, the picture goes away. */
  show(words: Uint32Array | null): void {
    this.#figure.hidden = !words;
    if (!words && !this.#worker) return;
    this.#waiting = words;
    this.#sendWaiting();
  }

  /** Covers the picture. */
  note(text: string): void {
    find("#picture-note").textContent = text;
    this.#pause.hidden = true;
  }

  #sendWaiting(): void {
    const words = this.#waiting;
    if (this.#isBusy || words === undefined) return;
    this.#worker ??= this.#start();
    [this.#isBusy, this.#waiting] = [words !== null, undefined];
    this.#figure.ariaBusy = String(this.#isBusy);
    this.#send({ words });
  }

  #send(order: Order): void {
    this.#worker?.postMessage(order);
  }

  #onReport({ fault, isAnimated }: Report): void {
    this.note(fault ? `WebGL cannot draw this shader: ${fault.slice(0, 300)}` : "");
    this.#pause.hidden = !isAnimated;
    this.#isBusy = false;
    this.#figure.ariaBusy = "false";
    this.#sendWaiting();
  }

  #size(): Order["size"] {
    const { clientWidth, clientHeight } = this.#figure;
    return { width: clientWidth * devicePixelRatio, height: clientHeight * devicePixelRatio };
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const canvas = find<HTMLCanvasElement>("#picture canvas").transferControlToOffscreen();
    worker.postMessage({ canvas, size: this.#size(), isPlaying: this.#isPlaying } satisfies Order, [canvas]);
    worker.onmessage = ({ data }: MessageEvent<Report>) => this.#onReport(data);
    worker.onerror = () => this.#onReport({ fault: "its worker could not run" });

    new ResizeObserver(() => this.#send({ size: this.#size() })).observe(this.#figure);
    this.#figure.onpointermove = ({ clientX, clientY }) => {
      const { left, top, width, height } = this.#figure.getBoundingClientRect();
      this.#send({ pointer: { x: (clientX - left) / width, y: (clientY - top) / height } });
    };
    const label = () => this.#pause.replaceChildren(this.#isPlaying ? "Pause" : "Play");
    label();
    this.#pause.onclick = () => {
      this.#isPlaying = !this.#isPlaying;
      label();
      this.#send({ isPlaying: this.#isPlaying });
    };
    return worker;
  }
}
