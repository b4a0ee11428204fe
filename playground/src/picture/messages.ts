// What the page and the picture's worker tell each other.

/** Each field that is given replaces the worker's own. */
export interface Order {
  canvas?: OffscreenCanvas;
  /** A fragment shader, or `null` to stop. */
  words?: Uint32Array | null;
  /** In pixels of the screen. */
  size?: { width: number; height: number };
  /** From 0 to 1, from the top left. */
  pointer?: { x: number; y: number };
  isPlaying?: boolean;
}

/** Follows each shader, once it has been drawn. */
export interface Report {
  fault?: string;
  isAnimated?: boolean;
}
