// The whole compiler. Importing this costs little: its WebAssembly is loaded when `load` is called.

import { loadBinary, type WasmSource } from "./binary.js";
import { Engine } from "./engine.js";
import type { Reflection } from "./reflection.js";
import { bytesOf, encodeSource } from "./text.js";
import type { Diagnostic, Module, Options, Program, Shader, Stage, Target } from "./types.js";

export type { WasmSource } from "./binary.js";
export { CompileError } from "./engine.js";
export type * from "./reflection.js";
export type * from "./types.js";

/** A module from this compiler, or the words or the bytes of one from any. */
export type AnyModule = Module | Uint32Array | Uint8Array | ArrayBuffer;

/** A faulty shader or module throws a `CompileError`, and a wrong argument a `TypeError` or a `RangeError`. */
export interface Compiler {
  /** Compiles one shader. */
  compile(shader: Shader, options?: Options): Module;
  /** Compiles shaders as one program. It gives out bindings and locations unless `autoMap` is false. */
  link(shaders: readonly Shader[], options?: Options): Program;
  /** Returns the errors and warnings of one shader, or of several as one program. */
  check(shaders: Shader | readonly Shader[], options?: Options): Diagnostic[];
  /** Describes the resources, inputs and outputs, as `link` maps them. */
  reflect(shaders: Shader | readonly Shader[], options?: Options): Reflection;
  /** Returns the text with its includes and macros expanded. */
  preprocess(shader: Shader, options?: Options): string;
  /** Throws if the module breaks a rule of SPIR-V or of `target`, which is `vulkan1.4` by default. */
  validate(module: AnyModule, target?: Target): void;
  /** Lists a module as assembly. It need not be valid. */
  disassemble(module: AnyModule): string;
  /** Turns assembly into a module, without validating it. */
  assemble(text: string): Module["words"];
}

function moduleBytes(module: AnyModule): Uint8Array {
  if (module instanceof ArrayBuffer) return new Uint8Array(module);
  const words = ArrayBuffer.isView(module) ? module : module?.words;
  if (ArrayBuffer.isView(words)) return bytesOf(words);
  throw new TypeError("a module must be a Uint32Array, a Uint8Array, an ArrayBuffer, or what `compile` returns");
}

const list = (shaders: Shader | readonly Shader[]): Shader[] => [shaders].flat();

function link(engine: Engine, shaders: readonly Shader[], options?: Options): Program {
  type Linked = Omit<Program, "modules"> & { stages: Stage[] };
  const { result, modules } = engine.withShaders<Linked>("link", list(shaders), options);
  const entries = result.stages.map((stage, index) => [stage, { stage, words: modules[index], warnings: [] }]);
  return { modules: Object.fromEntries(entries), reflection: result.reflection, warnings: result.warnings };
}

/** Loads the compiler. `source` is only for a `complete.wasm` that is not beside this file. */
export async function load(source: WasmSource = new URL("./complete.wasm", import.meta.url)): Promise<Compiler> {
  const engine = new Engine(await loadBinary(source));
  return {
    compile: (shader, options) => engine.compile(shader, options),
    link: (shaders, options) => link(engine, shaders, options),
    check: (shaders, options) => engine.withShaders<Diagnostic[]>("check", list(shaders), options).result,
    reflect: (shaders, options) => engine.withShaders<Reflection>("reflect", list(shaders), options).result,
    preprocess: (shader, options) => engine.withShaders<string>("preprocess", [shader], options).result,
    validate(module, target = "vulkan1.4") {
      engine.send({ call: "validate", fields: { target }, module: moduleBytes(module) });
    },
    disassemble: (module) => engine.send<string>({ call: "disassemble", module: moduleBytes(module) }).result,
    assemble: (text) =>
      engine.send({ call: "assemble", texts: [encodeSource(text, "assembly")] }).modules[0] as Module["words"],
  };
}
