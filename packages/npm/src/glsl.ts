// The small entry point. It compiles GLSL and ESSL, and neither optimizes nor validates.

import { loadBinary, type WasmSource } from "./binary.js";
import { Engine } from "./engine.js";
import type { GlslOptions, Module, Shader } from "./types.js";

export type { WasmSource } from "./binary.js";
export { CompileError } from "./engine.js";
export type * from "./types.js";

export interface GlslCompiler {
  /** Compiles one shader. */
  compile(shader: Shader, options?: GlslOptions): Module;
}

/** Loads the compiler. `source` is only for a `glsl.wasm` that is not beside this file. */
export async function load(source: WasmSource = new URL("./glsl.wasm", import.meta.url)): Promise<GlslCompiler> {
  const engine = new Engine(await loadBinary(source));
  return { compile: (shader, options) => engine.compile(shader, options) };
}
