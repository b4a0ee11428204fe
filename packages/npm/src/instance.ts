// One instance of the WebAssembly. Byte strings go in and out through two queues; `crates/wasm/src/host.rs` is the
// other end.

export type Bytes = Uint8Array<ArrayBuffer>;

/** Answers the strings that the WebAssembly sent in the middle of a call. It must not throw. */
export type Answerer = (question: Bytes[]) => Uint8Array[];

export class Instance {
  readonly #exports: WebAssembly.Exports;
  readonly #memory: WebAssembly.Memory;
  /** The next one is last. */
  #toSend: Uint8Array[] = [];
  #received: Bytes[] = [];
  #answerer: Answerer = () => [];

  constructor(binary: WebAssembly.Module) {
    // WebAssembly's integers arrive signed.
    const view = (address: number, length: number) => new Uint8Array(this.#memory.buffer, address >>> 0, length >>> 0);
    const host = {
      peek: () => this.#toSend.at(-1)?.length ?? -1,
      take: (address: number) => {
        const bytes = this.#toSend.pop() ?? [];
        view(address, bytes.length).set(bytes);
      },
      give: (address: number, length: number) => this.#received.push(view(address, length).slice()),
      ask: () => {
        this.#toSend = this.#answerer(this.#received.splice(0)).toReversed();
      },
    };
    this.#exports = new WebAssembly.Instance(binary, { host }).exports;
    this.#memory = this.#exports.memory as WebAssembly.Memory;
  }

  get memoryBytes(): number {
    return this.#memory.buffer.byteLength;
  }

  /** Calls an export. If this throws, the instance is of no further use. */
  run(name: string, inputs: Uint8Array[], answerer: Answerer = () => []): Bytes[] {
    this.#toSend = inputs.toReversed();
    this.#answerer = answerer;
    try {
      (this.#exports[name] as () => void)();
    } catch (cause) {
      throw new Error("the compiler ran out of memory or of stack, or has a fault of its own", { cause });
    }
    return this.#received.splice(0);
  }
}
