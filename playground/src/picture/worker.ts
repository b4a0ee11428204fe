// Draws the picture, away from the page. A new shader starts with few pixels, and gets more as long as frames are quick.

import type { Order, Report } from "./messages";
import { Program } from "./program";
import { bindTestCard } from "./test-card";
import { translate } from "./translate";

/** The time that one frame may take: little while the picture moves, and more for a still one. */
const FRAME_MS = { moving: 50, still: 500 };
const SMALLEST_SCALE = 1 / 64;

let gl: WebGL2RenderingContext | null = null;
let program: Program | undefined;
const wanted = { size: { width: 1, height: 1 }, pointer: { x: 0.5, y: 0.5 }, isPlaying: false };
const clock = { seconds: 0, frame: 0, lastTick: undefined as number | undefined };
/** The canvas's side over the side that it has on the screen. */
let scale = SMALLEST_SCALE;
let nextFrame = 0;

/** Gives the milliseconds that it took. */
function draw(gl: WebGL2RenderingContext, program: Program): number {
  const side = (onScreen: number) => Math.max(1, Math.round(onScreen * scale));
  const [width, height] = [side(wanted.size.width), side(wanted.size.height)];
  if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
  gl.viewport(0, 0, width, height);
  const start = performance.now();
  gl.clear(gl.COLOR_BUFFER_BIT);
  const mouse = [wanted.pointer.x * width, wanted.pointer.y * height];
  program.draw({ time: [clock.seconds], frame: [clock.frame], resolution: [width, height, 1], mouse });
  // Reading waits for the drawing, so that no work piles up.
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  return performance.now() - start;
}

const isMoving = (): boolean => wanted.isPlaying && program?.isAnimated === true;

/** Draws as many pixels as fit the time. Only the last attempt reaches the screen. */
function drawSharpest(gl: WebGL2RenderingContext, program: Program): void {
  const allowed = isMoving() ? FRAME_MS.moving : FRAME_MS.still;
  let taken = draw(gl, program);
  // Twice the side is four times the work.
  while (scale < 1 && taken * 4 < allowed) {
    scale = Math.min(1, scale * 2);
    taken = draw(gl, program);
  }
  if (taken > allowed * 2) scale = Math.max(SMALLEST_SCALE, scale / 2);
}

function tick(now: number): void {
  if (!gl || !program) return;
  if (isMoving()) {
    clock.seconds += Math.min(1, (now - (clock.lastTick ?? now)) / 1000);
    clock.frame++;
  }
  clock.lastTick = isMoving() ? now : undefined;
  drawSharpest(gl, program);
  if (isMoving()) requestFrame();
}

function requestFrame(): void {
  cancelAnimationFrame(nextFrame);
  nextFrame = requestAnimationFrame(tick);
}

async function useShader(words: Uint32Array): Promise<Report> {
  try {
    if (!gl) return { fault: "this browser has no WebGL 2" };
    const text = await translate(words);
    program?.destroy();
    program = undefined;
    program = new Program(gl, text);
    scale = SMALLEST_SCALE;
    // The first drawing also compiles, so its time says nothing.
    draw(gl, program);
    if (gl.getError() !== gl.NO_ERROR) throw new Error("its outputs or its textures do not fit one colour picture");
    drawSharpest(gl, program);
    return { isAnimated: program.isAnimated };
  } catch (error) {
    program?.destroy();
    program = undefined;
    return { fault: error instanceof WebAssembly.RuntimeError ? "naga cannot translate it" : (error as Error).message };
  }
}

self.onmessage = async ({ data: { canvas, words, ...changes } }: MessageEvent<Order>) => {
  Object.assign(wanted, changes);
  if (canvas) {
    gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (gl) bindTestCard(gl);
  }
  if (words === null) {
    program?.destroy();
    program = undefined;
  }
  if (words) postMessage(await useShader(words));
  if (!words || isMoving()) requestFrame();
};
