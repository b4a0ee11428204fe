// Turns arguments into a request of `crates/json`, and its reply into a result or an exception.

import { type Answerer, type Bytes, Instance } from "./instance.js";
import { decode, encode, encodeSource } from "./text.js";
import type { Diagnostic, Included, Includer, Module, Options, Shader } from "./types.js";

/** A shader or a module is at fault. */
export class CompileError extends Error {
  override name = "CompileError";
  /** At least one error, and any warnings. */
  readonly diagnostics: Diagnostic[];

  constructor(message: string, diagnostics: Diagnostic[]) {
    super(message);
    this.diagnostics = diagnostics;
  }
}

export interface Request {
  call: string;
  fields?: object;
  texts?: Uint8Array[];
  module?: Uint8Array;
  include?: Includer | undefined;
}

export interface Reply<Result> {
  result: Result;
  modules: Uint32Array<ArrayBuffer>[];
}

/** WebAssembly never gives memory back, so an instance that has grown past this is dropped. */
const LARGEST_IDLE_BYTES = 128 << 20;

/** A value as the strings that `receive_value` in `crates/wasm` reads. `name` is for errors. */
function tagged(name: string, value: unknown): string[] {
  if (value === undefined || value === null) return ["n"];
  if (typeof value === "boolean") return [value ? "t" : "f"];
  if (typeof value === "string") return [`'${value}`];
  if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError(`\`${name}\` cannot be ${value}`);
  if (typeof value === "number") return [`#${value}`];
  if (typeof value !== "object") throw new TypeError(`\`${name}\` cannot be a ${typeof value}`);
  if (Array.isArray(value)) return ["[", ...value.flatMap((item) => tagged(name, item)), ""];
  const entries = (value instanceof Map ? [...value] : Object.entries(value)).sort(([a], [b]) => (a < b ? -1 : 1));
  return ["{", ...entries.flatMap(([key, item]) => [`'${key}`, ...tagged(key, item)]), ""];
}

/** A name and a text, or only why there is none. */
function answerInclude(include: Includer | undefined, question: Bytes[]): Uint8Array[] {
  if (!include) return [encode("no `include` function was given")];
  const [bracket, name = "", from = ""] = question.map(decode);
  const answer = include({ name, from, angled: bracket === "<" });
  if (answer === undefined || answer === null) return [encode("the `include` function has no such file")];
  if (answer instanceof Promise) throw new TypeError("`include` must not be async: fetch the files first");
  const hasName = typeof answer === "object" && !ArrayBuffer.isView(answer);
  const file: Included = hasName ? answer : { name, text: answer };
  return [encodeSource(file.name, "an included file's name"), encodeSource(file.text, "an included text")];
}

export class Engine {
  readonly #binary: WebAssembly.Module;
  /** A call takes it, and puts it back only if all went well. So neither a trap nor a nested call can harm another. */
  #idle: Instance | undefined;

  constructor(binary: WebAssembly.Module) {
    this.#binary = binary;
  }

  send<Result>({ call, fields, texts = [], module = new Uint8Array(), include }: Request): Reply<Result> {
    const request = tagged(call, { call, ...fields }).map(encode);
    const thrown: unknown[] = [];
    const answerer: Answerer = (question) => {
      try {
        return thrown.length === 0 ? answerInclude(include, question) : [];
      } catch (error) {
        thrown.push(error);
        return [];
      }
    };
    const instance = this.#idle ?? new Instance(this.#binary);
    this.#idle = undefined;
    const [reply, ...modules] = instance.run("call", [...request, module, ...texts], answerer);
    if (instance.memoryBytes <= LARGEST_IDLE_BYTES) this.#idle = instance;

    if (thrown.length > 0) throw thrown[0];
    const { misuse, failure, result } = JSON.parse(decode(reply));
    if (misuse) throw new (misuse.kind === "type" ? TypeError : RangeError)(misuse.message);
    if (failure) throw new CompileError(failure.message, failure.diagnostics);
    return { result, modules: modules.map((bytes) => new Uint32Array(bytes.buffer)) };
  }

  withShaders<Result>(call: string, shaders: readonly Shader[], given: Options = {}): Reply<Result> {
    if (typeof given !== "object") throw new TypeError("the options must be an object");
    const { include, ...options } = given ?? {};
    if (include && typeof include !== "function") throw new TypeError("`include` must be a function");
    if (shaders.some((shader) => typeof shader !== "object" || shader === null)) {
      throw new TypeError("a shader must be an object with `name` and `text`");
    }
    const texts = shaders.map((shader) => encodeSource(shader.text, "a shader's `text`"));
    const descriptions = shaders.map(({ name, stage, language }) => ({ name, stage, language }));
    return this.send({ call, fields: { shaders: descriptions, options }, texts, include });
  }

  compile(shader: Shader, options?: Options): Module {
    const { result, modules } = this.withShaders<Omit<Module, "words">>("compile", [shader], options);
    return { ...result, words: modules[0] as Module["words"] };
  }
}
