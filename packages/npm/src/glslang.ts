// The interface of `@webgpu/glslang`, on the small WebAssembly.

import { loadBinary, readAtOnce } from "./binary.js";
import { CompileError, Engine } from "./engine.js";

export type ShaderStage = "vertex" | "fragment" | "compute";
export type SpirvVersion = "1.0" | "1.1" | "1.2" | "1.3" | "1.4" | "1.5";

export interface ResultZeroCopy {
  readonly data: Uint32Array;
  /** Does nothing: the garbage collector frees `data`. */
  free(): void;
}

export interface Glslang {
  compileGLSL(glsl: string, stage: ShaderStage, genDebug?: boolean, spirvVersion?: SpirvVersion): Uint32Array;
  compileGLSLZeroCopy(glsl: string, stage: ShaderStage, genDebug?: boolean, version?: SpirvVersion): ResultZeroCopy;
}

function wrap(binary: WebAssembly.Module): Glslang {
  const engine = new Engine(binary);
  const compileGLSL: Glslang["compileGLSL"] = (text, stage, genDebug, version) => {
    try {
      const debugInfo = genDebug ? "lines" : "names";
      const options = { debugInfo, spirvVersion: version || "1.0", warnings: { all: "allow" } } as const;
      return engine.compile({ name: "shader", text, stage }, options).words;
    } catch (error) {
      if (error instanceof CompileError) error.message = `GLSL compilation failed\n${error.message}`;
      throw error;
    }
  };
  return { compileGLSL, compileGLSLZeroCopy: (...given) => ({ data: compileGLSL(...given), free() {} }) };
}

let onDisk: WebAssembly.Module | undefined;

/** Loads the compiler. In Node the promise has the functions too, so that they can be called without waiting. */
export default function glslang(): Promise<Glslang> {
  const url = new URL("./glsl.wasm", import.meta.url);
  onDisk ??= readAtOnce(url);
  if (!onDisk) return loadBinary(url).then(wrap);
  const functions = wrap(onDisk);
  return Object.assign(Promise.resolve(functions), functions);
}

// What `require` gives.
export { glslang as "module.exports" };
