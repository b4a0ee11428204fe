// Times `glasswing/glslang` beside `@webgpu/glslang`, in Node and in Chromium. Usage: compare.js [RUNS]

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { CHROMIUM, serve } from "./browser.js";

/** @typedef {{first: number, later: number}} Times */

const RUNS = Number(process.argv[2] ?? 11);
const OURS = { node: "glasswing/glslang", page: "/packages/npm/dist/glslang.js" };
const THEIRS = { node: "@webgpu/glslang", page: "/node_modules/@webgpu/glslang/dist/web-devel/glslang.js" };

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const BROWSER_FLAGS = [
  ...["--headless", "--enable-logging=stderr", "--disable-gpu", "--no-first-run", "--disable-quic"],
  ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
  // Chromium does not start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** @type {(contender: typeof OURS) => Promise<Times>} */
async function inNode({ node }) {
  const script = `const { measure } = await import("./measure.js");
    console.log(JSON.stringify(await measure(async () => (await import("${node}")).default)));`;
  const cwd = fileURLToPath(new URL(".", import.meta.url));
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd, encoding: "utf8" }));
}

/**
 * A new browser each time, so that nothing is cached. No debugger is attached, as that would slow every fetch.
 * @type {(contender: typeof OURS) => Promise<Times>}
 */
async function inChromium(contender) {
  const page = `<script type="module">
    import { measure } from "/packages/npm/bench/measure.js";
    // A browser that has just started is still busy with itself.
    await new Promise((resolve) => setTimeout(resolve, 3000));
    console.log(JSON.stringify(await measure(async () => (await import("${contender.page}")).default)));
  </script>`;
  const profile = mkdtempSync(join(tmpdir(), "glasswing-"));
  const flags = [...BROWSER_FLAGS, `--user-data-dir=${profile}`, await serve(ROOT, { page })];
  const browser = spawn(CHROMIUM, flags, { stdio: ["ignore", "ignore", "pipe"], timeout: 120_000 });
  try {
    for await (const line of createInterface(browser.stderr)) {
      const times = line.match(/\{"first":.*\}/);
      if (times) return JSON.parse(times[0]);
    }
    throw new Error("the page gave no times");
  } finally {
    if (browser.kill()) await once(browser, "exit");
    browser.stderr.destroy();
    await rm(profile, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** @type {(runs: Times[], key: keyof Times) => number} */
const median = (runs, key) => runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1] ?? Number.NaN;

for (const [host, run] of Object.entries({ Node: inNode, Chromium: inChromium })) {
  const ours = [];
  const theirs = [];
  for (let count = 0; count < RUNS; count++) {
    ours.push(await run(OURS));
    theirs.push(await run(THEIRS));
  }
  for (const key of /** @type {const} */ (["first", "later"])) {
    const [our, their] = [median(ours, key), median(theirs, key)];
    const ratio = (their / our).toFixed(1);
    console.log(`${host}, ${key} module: ${our.toFixed(2)} ms, theirs ${their.toFixed(2)} ms, ${ratio} times as fast`);
  }
}
