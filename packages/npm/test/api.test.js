// The package as its users call it. The native program is the judge of the bytes.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { CompileError, load } from "glasswing";
import { load as loadGlsl } from "glasswing/glsl";
import { load as loadServer } from "glasswing/language-server";
import { bytes, EMPTY, FLAT, native } from "./support.js";

const compiler = await load();
const small = await loadGlsl();
const including = (name) => ({ name: "a.comp", text: `#version 450\n#include ${name}\nvoid main() { work(); }` });
const compute = (body) => ({ name: "a.comp", text: `#version 450\nshared int x;\nvoid main() { ${body} }` });

for (const [entryPoint, { compile }] of Object.entries({ glasswing: compiler, "glasswing/glsl": small })) {
  describe(entryPoint, () => {
    test("a module equals that of the native program", () => {
      for (const [options, ...flags] of [
        [{}],
        [{ target: "vulkan1.2", spirvVersion: "1.4" }, "--target-env=vulkan1.2", "--target-spv=1.4"],
        [{ debugInfo: "full", entryPoint: "go" }, "-g", "-e", "go"],
      ]) {
        const { words, stage } = compile(FLAT, { defines: { GAIN: "pow(sin(0.5), 1.7)" }, ...options });
        assert.equal(stage, "fragment");
        assert.deepEqual(bytes(words), native([FLAT], "compile", "-DGAIN=pow(sin(0.5), 1.7)", "-o", "-", ...flags));
      }
    });

    test("an error carries its diagnostics", () => {
      assert.throws(
        () => compile(FLAT),
        (error) => {
          assert.ok(error instanceof CompileError);
          assert.match(error.message, /flat.frag:3:28/);
          const { start, end } = error.diagnostics[0].location;
          return FLAT.text.slice(start, end) === "GAIN";
        },
      );
    });

    test("a file as people save it gives the same module", () => {
      const saved = `\ufeff${EMPTY.text.replace("\n", "\r\n")}`;
      const utf16 = Buffer.from(saved, "utf16le");
      for (const text of [saved, Buffer.from(saved), utf16, Buffer.from(utf16).swap16(), `${saved}\0`]) {
        assert.deepEqual(compile({ ...EMPTY, text }), compile(EMPTY));
      }
    });

    test("includes come from a callback, which may compile too", () => {
      const requests = [];
      const include = (request) => {
        requests.push(request);
        compile(EMPTY);
        return request.angled ? "void work() {}" : { name: "lib/é.glsl", text: "#include <inner.glsl>" };
      };
      compile(including('"é.glsl"'), { include });
      assert.deepEqual(requests, [
        { name: "é.glsl", from: "a.comp", angled: false },
        { name: "inner.glsl", from: "lib/é.glsl", angled: true },
      ]);
    });

    test("bad input throws, and the next call works", () => {
      const expected = compile(EMPTY);
      const failing = () => new URL("");
      for (const [kind, ...given] of [
        [TypeError],
        [TypeError, EMPTY.text],
        [TypeError, { name: "a.comp" }],
        [TypeError, { text: "" }],
        [TypeError, EMPTY, "vulkan1.2"],
        [TypeError, EMPTY, { optimise: "speed" }],
        [TypeError, EMPTY, { defines: { A: () => 1 } }],
        [TypeError, EMPTY, { include: ["lib"] }],
        [TypeError, including('"a"'), { include: () => 3 }],
        [/must not be async/, including('"a"'), { include: async () => "" }],
        [/Invalid URL/, including('"a"'), { include: failing }],
        [RangeError, { name: "a.txt", text: "" }],
        [RangeError, { ...EMPTY, stage: "pixel" }],
        [RangeError, EMPTY, { target: "metal" }],
        [RangeError, EMPTY, { defines: { A: Number.NaN } }],
        [CompileError, including('"a"')],
        [CompileError, including('"a"'), { include: () => undefined }],
        [CompileError, including('"a"'), { include: () => '#include "a"' }],
        [CompileError, { name: "a.comp", text: Uint8Array.from({ length: 4000 }, (_, index) => index * index) }],
        [CompileError, compute(`x = ${"(".repeat(100_000)}`)],
        [CompileError, compute("{".repeat(100_000))],
      ]) {
        assert.throws(() => compile(...given), kind);
        assert.deepEqual(compile(EMPTY), expected);
      }
    });

    test("the stack holds what the limits allow", () => {
      for (const body of [
        `x = ${"abs(".repeat(120)}x${")".repeat(120)};`,
        `x = ${"(".repeat(250)}x${")".repeat(250)};`,
        `${"if (x > 0) ".repeat(250)} x = 1;`,
        `${"if (x == 1) x = 2; else ".repeat(1000)} x = 1;`,
        `x = x ${"+ x".repeat(20_000)};`,
      ]) {
        compiler.validate(compile(compute(body)));
      }
    });
  });
}

test("the small entry point names what it lacks", () => {
  assert.throws(() => small.compile({ name: "a.comp.hlsl", text: "" }), /only compiles GLSL/);
  assert.throws(() => small.compile(EMPTY, { optimize: "speed" }), /only compiles GLSL/);
});

test("optimized HLSL equals that of the native program", () => {
  const text = `template <typename T> T twice(T x) { return x + x; }
    RWStructuredBuffer<float> values; [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { values[i] = twice(values[i]); }`;
  const shader = { name: "a.comp.hlsl", text };
  const { words } = compiler.compile(shader, { dialect: "dxc", optimize: "speed", hlsl16BitTypes: false });
  assert.deepEqual(bytes(words), native([shader], "compile", "--dialect=dxc", "-O", "-o", "-"));
});

test("link and reflect agree with the native program", () => {
  const shaders = [
    { name: "a.vert", text: "#version 450\nin vec4 at; out vec2 uv; void main() { gl_Position = at; uv = at.xy; }" },
    {
      name: "a.frag",
      text: "#version 450\nin vec2 uv; out vec4 c; uniform sampler2D s; void main() { c = texture(s, uv); }",
    },
  ];
  const program = compiler.link(shaders);
  assert.deepEqual(program.reflection, JSON.parse(native(shaders, "reflect", "--format=json")));
  assert.deepEqual(compiler.reflect(shaders), program.reflection);
  assert.match(compiler.disassemble(program.modules.vertex), /OpEntryPoint Vertex/);
  assert.match(compiler.disassemble(program.modules.fragment), /OpDecorate %s Binding 0/);
  assert.throws(() => compiler.link([]), RangeError);
});

test("check returns errors and warnings", () => {
  const severities = (shader, options) => compiler.check(shader, options).map((found) => found.severity);
  assert.deepEqual(severities(FLAT), ["error"]);
  assert.deepEqual(severities(compute("int idle;")), ["warning"]);
  const webgl = { name: "a.frag", text: "void main() { gl_FragColor = vec4(1.0); }" };
  assert.deepEqual(severities(webgl, { target: "source" }), []);
  assert.match(compiler.preprocess(FLAT, { defines: { GAIN: 7 } }), /vec4\(7\)/);
});

test("modules are validated, listed and assembled", () => {
  const { words } = compiler.compile(EMPTY);
  for (const form of [words, words.buffer, bytes(words)]) compiler.validate(form, "vulkan1.0");
  assert.deepEqual(compiler.assemble(compiler.disassemble(words)), words);
  assert.throws(() => compiler.validate(words.subarray(0, -1)), CompileError);
  assert.throws(() => compiler.validate(new Uint8Array(3)), RangeError);
  assert.throws(() => compiler.validate("a.spv"), TypeError);
  assert.throws(() => compiler.disassemble(new Uint32Array()), CompileError);
  assert.throws(() => compiler.assemble("OpNothing"), CompileError);
});

test("the language server reports errors, and outlives a bad message", async () => {
  const server = await loadServer();
  const send = (message) => server.handle(JSON.stringify({ jsonrpc: "2.0", ...message })).map(JSON.parse);
  assert.equal(JSON.parse(server.handle("{")[0]).error.code, -32700);
  assert.throws(() => server.handle({}), TypeError);
  assert.ok(send({ id: 1, method: "initialize", params: { capabilities: {} } })[0].result.capabilities.hoverProvider);
  const textDocument = { uri: "file:///flat.frag", languageId: "glsl", version: 1, text: FLAT.text };
  send({ method: "textDocument/didOpen", params: { textDocument } });
  const published = [];
  while (server.pending) published.push(...server.work().map(JSON.parse));
  assert.deepEqual(published[0].params.diagnostics[0].range.start, { line: 2, character: 27 });
});

test("a call that runs out of stack throws, and the next one works", () => {
  const nested = compute(`x = ${"(".repeat(250)}x${")".repeat(250)};`);
  const expected = compiler.compile(nested);
  // From the very end of JavaScript's stack, each caller tries again with a little more room.
  const messages = new Set();
  const descend = (depth) => {
    try {
      return descend(depth + 1);
    } catch (error) {
      messages.add(error.message);
      if (depth % 100 !== 0) throw error;
      return compiler.compile(nested);
    }
  };
  assert.deepEqual(descend(0), expected);
  assert.ok([...messages].some((message) => message.includes("ran out of memory or of stack")));
});
