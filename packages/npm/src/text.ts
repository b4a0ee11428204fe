// Strings and files as the UTF-8 that the WebAssembly takes.

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export const encode = (text: string): Uint8Array => encoder.encode(text);
export const decode = (bytes: Uint8Array | undefined): string => decoder.decode(bytes);

function decodeFile(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if (first === 0xff && second === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (first === 0xfe && second === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  return decode(bytes);
}

/** `what` names the value in the error. */
export function encodeSource(text: unknown, what: string): Uint8Array {
  // Unlike `instanceof`, this knows the arrays of other frames and of test runners' sandboxes.
  if (ArrayBuffer.isView(text)) return encode(decodeFile(bytesOf(text)));
  if (typeof text === "string") return encode(text.startsWith("\ufeff") ? text.slice(1) : text);
  throw new TypeError(`${what} must be a string or a Uint8Array`);
}

export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
