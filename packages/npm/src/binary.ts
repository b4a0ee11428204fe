// Gets a file of WebAssembly, in Node or in a browser.

/** The URL of a `.wasm` file of this package, or its compiled module. */
export type WasmSource = URL | string | WebAssembly.Module;

/** Undefined unless the file is on a disk. It imports nothing, so bundlers for browsers have nothing to replace. */
export function readAtOnce(url: URL | string): WebAssembly.Module | undefined {
  const files = String(url).startsWith("file:") ? globalThis.process?.getBuiltinModule?.("node:fs") : undefined;
  return files && new WebAssembly.Module(files.readFileSync(new URL(url)));
}

async function download(url: URL | string): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: the server answered ${response.status}`);
  const canStream = response.headers.get("Content-Type") === "application/wasm";
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

const loaded = new Map<string, Promise<WebAssembly.Module>>();

/** Each URL is loaded once, unless that fails. */
export async function loadBinary(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  const url = String(source);
  const binary = loaded.get(url) ?? Promise.resolve(readAtOnce(url) ?? download(url));
  loaded.set(url, binary);
  binary.catch(() => loaded.delete(url));
  return binary;
}
