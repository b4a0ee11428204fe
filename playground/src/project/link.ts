// The state as the fragment of a URL, which no server sees: `v1.`, then its JSON, deflated, in URL-safe Base64.

import { readState, type State } from "./state";

const PREFIX = "v1.";
const LARGEST_BYTES = 2 << 20;
const TOO_LARGE = `it holds more than ${LARGEST_BYTES >> 20} MiB`;

export async function toFragment(state: State): Promise<string> {
  const json = new Blob([JSON.stringify(state)]);
  if (json.size > LARGEST_BYTES) throw new Error(TOO_LARGE);
  const deflated = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Undefined if it is too large. The format has a checksum, so any damage throws. */
async function inflate(base64: string): Promise<string | undefined> {
  const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  // A browser inflates each piece at once, so small ones let the limit work.
  const PIECE = 1024;
  let [read, size] = [0, 0];
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      if (read >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(read, read + PIECE));
      read += PIECE;
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts: BlobPart[] = [];
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > LARGEST_BYTES) return reader.cancel().then(() => undefined);
    parts.push(next.value);
  }
  return new Blob(parts).text();
}

/** Throws an error that says what is wrong. */
export async function fromFragment(fragment: string): Promise<State> {
  if (!fragment.startsWith(PREFIX)) {
    throw new Error(/^v\d+\./.test(fragment) ? "it is from a newer playground" : "it is not one of this playground's");
  }
  const json = await inflate(fragment.slice(PREFIX.length)).catch(() => {
    throw new Error("it is damaged or cut short");
  });
  if (json === undefined) throw new Error(TOO_LARGE);
  return readState(json);
}
