// The language server, for an editor in a page. It knows only the documents that the editor has opened.

import { loadBinary, type WasmSource } from "./binary.js";
import { Instance } from "./instance.js";
import { decode, encodeSource } from "./text.js";

/** Messages are the JSON of the Language Server Protocol, without headers. */
export interface LanguageServer {
  /** Takes one message, and returns those to send. */
  handle(message: string): string[];
  /** Does one piece of checking, and returns the messages to send. Call it while `pending`, when no message waits. */
  work(): string[];
  readonly pending: boolean;
}

/** Starts a server. `source` is only for a `complete.wasm` that is not beside this file. */
export async function load(source: WasmSource = new URL("./complete.wasm", import.meta.url)): Promise<LanguageServer> {
  const instance = new Instance(await loadBinary(source));
  const run = (name: string, inputs: Uint8Array[]): string[] => {
    const [state, ...messages] = instance.run(name, inputs);
    server.pending = state?.[0] === 1;
    return messages.map(decode);
  };
  const server = {
    handle: (message: string) => run("server_handle", [encodeSource(message, "a message")]),
    work: () => run("server_work", []),
    pending: false,
  };
  return server;
}
