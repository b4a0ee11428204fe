// What the page and the compiler's worker tell each other.

import type { Diagnostic, Reflection } from "glasswing";
import type { State } from "../project/state";

export interface Job {
  binary: WebAssembly.Module;
  files: State["files"];
  settings: State["settings"];
}

/** A line of a file, counted from 1. */
export interface Origin {
  file: string;
  line: number;
}

export interface Compiled {
  words: Uint32Array<ArrayBuffer>;
  listing: string;
  /** For each line of the listing, the index of its file in `fileNames` and its line; or -1 and 0. */
  origins: { fileNames: string[]; files: Int32Array; lines: Int32Array };
  instructionCount: number;
  /** A library has none. */
  reflection: Reflection | undefined;
  milliseconds: number;
}

export interface Outcome {
  compiled?: Compiled;
  diagnostics: Diagnostic[];
  /** What went wrong apart from the shader. */
  fault?: string;
}
