// The files of the package in a page, without a bundler.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { load } from "glasswing";
import { CHROMIUM, serve } from "../bench/browser.js";
import { EMPTY } from "./support.js";

const dist = fileURLToPath(new URL(".", import.meta.resolve("glasswing")));
const expected = [...(await load()).compile(EMPTY).words];
const browser = await chromium.launch({ executablePath: CHROMIUM });
after(() => browser.close());

async function open(types) {
  const page = await browser.newPage();
  await page.goto(await serve(dist, { types }));
  const fetched = [];
  page.on("request", (request) => fetched.push(new URL(request.url()).pathname));
  return { page, fetched };
}

const compileWith = (page, file) =>
  page.evaluate(
    async ([file, shader]) => [...(await (await import(file)).load()).compile(shader).words],
    [file, EMPTY],
  );

test("all that the small entry point downloads is at most 500 KB gzipped", async (t) => {
  const { page, fetched } = await open();
  assert.deepEqual(await compileWith(page, "/glsl.js"), expected);
  const size = fetched.reduce((sum, name) => sum + execFileSync("gzip", ["-9nc", dist + name]).length, 0);
  t.diagnostic(`${size} bytes`);
  assert.ok(fetched.includes("/glsl.wasm") && size <= 500_000, `${size} bytes in ${fetched}`);
});

test("the rest loads on demand, even from a server that knows no type for WebAssembly", async () => {
  const { page, fetched } = await open({ ".js": "text/javascript" });
  await page.evaluate(() => import("/index.js"));
  assert.ok(!fetched.some((name) => name.endsWith(".wasm")));
  assert.deepEqual(await compileWith(page, "/index.js"), expected);
});

test("glslang's interface works in a page", async () => {
  const { page } = await open();
  const compile = async (text) => [...(await (await import("/glslang.js")).default()).compileGLSL(text, "compute")];
  assert.deepEqual(await page.evaluate(compile, EMPTY.text), expected);
});

test("a file that cannot be fetched is named", async () => {
  const { page } = await open();
  const loading = page.evaluate(async () => (await import("/glsl.js")).load("/missing.wasm"));
  await assert.rejects(loading, /cannot load \/missing.wasm: the server answered 404/);
});
