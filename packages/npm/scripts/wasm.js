// Builds a crate as small WebAssembly. It needs Rust with `rust-src`, and uses Binaryen's wasm-opt if that is there.

import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { withOrderedNames } from "./order.js";

// The standard library is built along, without the code that formats panics: a panic is a trap, which the package reports.
const CARGO = ["build", "--locked", "--profile=wasm", "--target=wasm32-unknown-unknown"];
const SMALL_STD = ["-Zbuild-std=std,panic_abort", "-Zbuild-std-features=optimize_for_size"];
const SMALL_CODE = ["-Zunstable-options", "-Cpanic=immediate-abort", "-Zlocation-detail=none", "-Zshare-generics=y"];

// An engine compiles a whole function at its first call, so the first shader pays for every rare path that was inlined.
// LLVM inlines what has one caller up to a fixed cost; scaling its other costs by 40 keeps that to small functions.
const LITTLE_INLINING = ["instr-cost=200", "call-penalty=1000", "threshold=200"].map(
  (it) => `-Cllvm-args=-inline-${it}`,
);
const RUSTFLAGS = [...SMALL_CODE, ...LITTLE_INLINING].join(" ");

const WASM_FEATURES = ["bulk-memory", "sign-ext", "nontrapping-float-to-int"].map((name) => `--enable-${name}`);

// What counts is the size after gzip. The skipped passes make the file shorter but less regular.
const SHRINKING = [
  ...["reorder-functions", "merge-similar-functions", "memory-packing"].map((pass) => `--skip-pass=${pass}`),
  "--one-caller-inline-max-function-size=0",
  "--low-memory-unused",
  "-Oz",
];

/**
 * @param {string[]} cargoArguments
 * @returns {string} the path of the WebAssembly
 */
function compile(cargoArguments) {
  const all = [...CARGO, ...SMALL_STD, "--message-format=json-render-diagnostics", ...cargoArguments];
  const cargo = spawnSync("cargo", all, {
    env: { ...process.env, RUSTC_BOOTSTRAP: "1", RUSTFLAGS },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (cargo.status !== 0) throw cargo.error ?? new Error("cargo failed");
  /** @type {{filenames?: string[]}[]} */
  const messages = JSON.parse(`[${cargo.stdout.trim().replaceAll("\n", ",")}]`);
  const path = messages.flatMap((message) => message.filenames ?? []).find((name) => name.endsWith(".wasm"));
  if (!path) throw new Error("cargo made no WebAssembly");
  return path;
}

/**
 * Gives false if wasm-opt is not installed.
 * @param {string} path
 * @param {string[]} passes
 */
function optimize(path, passes) {
  const all = [path, ...WASM_FEATURES, ...passes, "--reorder-functions-by-name", "--strip-debug", "-o", path];
  const optimizer = spawnSync("wasm-opt", all, { stdio: "inherit" });
  if (!optimizer.error && optimizer.status !== 0) throw new Error("wasm-opt failed");
  return !optimizer.error;
}

/**
 * Cargo cannot tell: it gives both forms of `glasswing-wasm` one file, and so would link each again every time.
 * @param {string} output
 */
function isCurrent(output) {
  const root = fileURLToPath(new URL("../../..", import.meta.url));
  const crates = readdirSync(join(root, "crates"), { recursive: true }).map((name) => `crates/${name}`);
  const madeAt = statSync(output, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return ["Cargo.toml", "Cargo.lock", ...crates].every((source) => statSync(join(root, source)).mtimeMs < madeAt);
}

/**
 * `isTiny` spends more time on the size.
 * @param {string} output
 * @param {string[]} cargoArguments
 */
export function buildWasm(output, cargoArguments, { isTiny = false } = {}) {
  if (isCurrent(output)) return;
  const built = compile(cargoArguments);
  const unfinished = `${built}.tmp`;
  copyFileSync(built, unfinished);
  if (!optimize(unfinished, isTiny ? SHRINKING : [])) {
    console.warn(`wasm-opt is not installed, so ${output} is larger than it could be`);
  } else if (isTiny) {
    writeFileSync(unfinished, withOrderedNames(readFileSync(unfinished)));
    optimize(unfinished, []);
  }
  mkdirSync(dirname(output), { recursive: true });
  copyFileSync(unfinished, output);
}
