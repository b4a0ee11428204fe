// Finds an order of a WebAssembly's functions in which each resembles those just before it. gzip sees only the last
// 32 KiB, so this saves it about 2%.

/** The length of the runs of bytes that are compared. */
const RUN = 6;
/** How many of the bytes before a function count. */
const WINDOW_BYTES = 8000;
/** A run that more functions have is near at hand in any order. */
const MOST_OWNERS = 100;

const SECTION = { custom: 0, imports: 2, code: 10 };
const FUNCTION_NAMES = 1;

class Reader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  number() {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = this.bytes.readUInt8(this.at++);
      value |= (byte & 0x7f) << shift;
    }
    return value;
  }

  sized() {
    const length = this.number();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }
}

/** @type {(value: number) => number[]} */
const number = (value) => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...number(value >> 7)]);
/** @type {(bytes: Iterable<number>) => number[]} */
const sized = (bytes) => [...number([...bytes].length), ...bytes];

/**
 * Greedily picks the function that shares the most with the window, for its size.
 * @param {Buffer[]} bodies
 */
function similarOrder(bodies) {
  /** @typedef {{inWindow: number, owners: Body[]}} Run */
  /** @typedef {{index: number, size: number, score: number, runs: Set<Run>}} Body */
  /** @type {Map<number, Run>} */
  const runs = new Map();
  const left = new Set(
    bodies.map((bytes, index) => {
      /** @type {Body} */
      const body = { index, size: bytes.length, score: 0, runs: new Set() };
      for (let at = 0; at + RUN <= bytes.length; at++) {
        const key = bytes.readUIntLE(at, RUN);
        const run = runs.get(key) ?? { inWindow: 0, owners: [] };
        runs.set(key, run);
        if (!body.runs.has(run)) run.owners.push(body);
        body.runs.add(run);
      }
      return body;
    }),
  );
  let windowBytes = 0;
  /** @type {(body: Body, change: 1 | -1) => void} */
  const move = (body, change) => {
    windowBytes += change * body.size;
    for (const run of body.runs) {
      run.inWindow += change;
      if (run.inWindow !== (change > 0 ? 1 : 0) || run.owners.length > MOST_OWNERS) continue;
      for (const owner of run.owners) owner.score += change / Math.sqrt(run.owners.length);
    }
  };
  /** @type {(body: Body) => number} */
  const merit = (body) => body.score / (body.runs.size + 50);
  /** @type {Body[]} */
  const order = [];
  for (let oldest = 0; left.size > 0; ) {
    const best = [...left].reduce((a, b) => (merit(b) > merit(a) ? b : a));
    left.delete(best);
    order.push(best);
    move(best, 1);
    while (windowBytes > WINDOW_BYTES && oldest < order.length - 1) move(order[oldest++] ?? best, -1);
  }
  return order.map((body) => body.index);
}

/**
 * Gives the functions of a WebAssembly without names such names that they sort into that order.
 * @param {Buffer} wasm
 */
export function withOrderedNames(wasm) {
  const sections = new Map();
  for (const file = new Reader(wasm.subarray(8)); file.at < file.bytes.length; ) {
    sections.set(file.number(), new Reader(file.sized()));
  }
  const [firstIndex, code] = [sections.get(SECTION.imports)?.number() ?? 0, sections.get(SECTION.code)];
  const order = similarOrder(Array.from({ length: code.number() }, () => code.sized()));
  const ranks = order.map((index, rank) => ({ index, rank })).sort((a, b) => a.index - b.index);
  const name = (/** @type {number} */ rank) => sized(Buffer.from(`f${String(rank).padStart(6, "0")}`));
  const names = [
    ...number(ranks.length),
    ...ranks.flatMap((it) => [...number(firstIndex + it.index), ...name(it.rank)]),
  ];
  const section = [...sized(Buffer.from("name")), FUNCTION_NAMES, ...sized(names)];
  return Buffer.concat([wasm, Buffer.from([SECTION.custom, ...sized(section)])]);
}
