// `glasswing/glslang` beside the package whose interface it has.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { load } from "glasswing";
import glslang from "glasswing/glslang";

const require = createRequire(import.meta.url);
const theirs = require("@webgpu/glslang")();
const ours = await glslang();
const { disassemble } = await load();

const SHADERS = {
  vertex: `#version 450
    layout(set = 0, binding = 0) uniform Camera { mat4 view; };
    layout(location = 0) in vec4 position;
    void main() { gl_Position = view * position; }`,
  fragment: `#version 310 es
    precision highp float;
    layout(set = 1, binding = 0) uniform highp sampler linear;
    layout(set = 1, binding = 1) uniform highp texture2D picture;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 color;
    void main() { color = texture(sampler2D(picture, linear), uv); }`,
  compute: `#version 450
    layout(local_size_x = 8) in;
    layout(std430, binding = 0) buffer Values { float values[]; };
    void main() { values[gl_GlobalInvocationID.x] *= 2.0; }`,
};

/** What a pipeline sees of a module, and the operations of its code. */
function outline(words) {
  const text = disassemble(words);
  const facts = text.match(/OpCapability \w+|OpEntryPoint \w+|(Location|Binding|DescriptorSet|Offset) \d+/g).sort();
  return { version: words[1], facts, code: text.slice(text.indexOf("OpFunction ")).match(/Op\w+/g) };
}

test("the modules are alike for each stage and version", () => {
  for (const [stage, text] of Object.entries(SHADERS)) {
    for (const version of [undefined, "1.0", "1.1", "1.2", "1.3", "1.4", "1.5"]) {
      const given = [text, stage, false, version];
      assert.deepEqual(outline(ours.compileGLSL(...given)), outline(theirs.compileGLSL(...given)));
    }
  }
});

test("both give lines on request, a result to free, and errors", () => {
  for (const compiler of [theirs, ours]) {
    const result = compiler.compileGLSLZeroCopy(SHADERS.vertex, "vertex", true);
    assert.ok(result.data instanceof Uint32Array);
    assert.match(disassemble(result.data), /OpLine \S+ 4 0/);
    result.free();
    assert.throws(() => compiler.compileGLSL("#version 450\nnonsense", "vertex", false), /GLSL compilation failed/);
    assert.throws(() => compiler.compileGLSL(SHADERS.vertex, "pixel", false), /stage/);
    assert.throws(() => compiler.compileGLSL(SHADERS.vertex, "vertex", false, "2.0"), /spirv_?version/i);
  }
});

test("`require` gives a compiler that needs no waiting", () => {
  const given = [SHADERS.compute, "compute", false];
  assert.deepEqual(require("glasswing/glslang")().compileGLSL(...given), ours.compileGLSL(...given));
});
