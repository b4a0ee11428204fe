// From SPIR-V to WebGL's language, through `crates/picture`. It is loaded with the first fragment shader.

import url from "../../build/picture.wasm?url";

interface Translator {
  memory: WebAssembly.Memory;
  reserve_words(count: number): number;
  translate(): number;
  text_start(): number;
  text_length(): number;
}

/** For each pixel, in all loops together. A loop without end would take the whole browser's display along. */
const MOST_ITERATIONS = 10_000;

let binary: WebAssembly.Module | undefined;

/** naga writes every loop in this one form, and starts no name with `_gw`. */
function withBoundedLoops(shader: string): string {
  const bounded = shader.replaceAll("while(true) {", "while(_gw_iterations-- > 0) {");
  return bounded.replace("precision highp int;", `$&\nint _gw_iterations = ${MOST_ITERATIONS};`);
}

export async function translate(words: Uint32Array): Promise<string> {
  binary ??= await WebAssembly.compile(await (await fetch(url)).arrayBuffer());
  const translator = new WebAssembly.Instance(binary).exports as unknown as Translator;
  const start = translator.reserve_words(words.length);
  new Uint32Array(translator.memory.buffer, start, words.length).set(words);
  const succeeded = translator.translate();
  const bytes = new Uint8Array(translator.memory.buffer, translator.text_start(), translator.text_length());
  const text = new TextDecoder().decode(bytes);
  if (!succeeded) throw new Error(text);
  return withBoundedLoops(text);
}
