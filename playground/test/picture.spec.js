// What fragment shaders put on the screen.

import { colours, expect, fragment, open, test } from "./support.js";

const [RED, GREEN, YELLOW, BLACK] = [
  [255, 0, 0],
  [0, 255, 0],
  [255, 255, 0],
  [0, 0, 0],
];
const CORNERS = [
  [0.2, 0.2],
  [0.8, 0.2],
  [0.2, 0.8],
  [0.8, 0.7],
];
const MIDDLE = [0.5, 0.5];

const expectCorners = (page) => expect.poll(() => colours(page, ...CORNERS)).toEqual([BLACK, RED, GREEN, YELLOW]);
const expectMiddle = (page, colour) => expect.poll(() => colours(page, MIDDLE)).toEqual([colour]);

test("the top left is the origin, as in Vulkan", async ({ page }) => {
  await open(page, { "input.frag": fragment("color = vec4(step(0.5, uv), 0, 1);") });
  await expectCorners(page);
  const pushed = "layout(push_constant) uniform P { vec3 iResolution; };";
  await open(page, {
    "pixel.frag": fragment("color = vec4(step(0.5, gl_FragCoord.xy / iResolution.xy), 0, 1);", pushed),
  });
  await expectCorners(page);
  const hlsl = `cbuffer C { float time; float2 resolution; };
    float4 main(float4 at : SV_Position) : SV_Target { return float4(step(0.5, at.xy / resolution), 0, 1); }`;
  await open(page, { "a.hlsl": hlsl }, { language: "hlsl" });
  await expectCorners(page);
});

test("time runs only while the picture plays, and the pointer is followed", async ({ page }) => {
  const block = "layout(binding = 0) uniform U { vec2 mouse; vec2 resolution; float time; };";
  await open(page, { "a.frag": fragment("color = vec4(time > 0.2, mouse.x > 0.8 * resolution.x, 0, 1);", block) });
  await expectMiddle(page, BLACK);
  await page.getByRole("button", { name: "Play" }).click();
  await expectMiddle(page, YELLOW);
  await page.locator("#picture").hover({ position: { x: 5, y: 5 } });
  await expectMiddle(page, RED);
});

test("a texture shows the test card", async ({ page }) => {
  const body = "color = vec4(0, look(card).b > 0.4, 0, 1);";
  const before = "layout(binding = 0) uniform sampler2D card; vec4 look(sampler2D s) { return texture(s, vec2(0.1)); }";
  await open(page, { "a.frag": fragment(body, before) });
  await expectMiddle(page, GREEN);
});

test("an endless loop ends, and what WebGL cannot draw gets a message", async ({ page }) => {
  await open(page, { "loop.frag": fragment("while (uv.x > -1.0) color = vec4(0, 1, 0, 1);") });
  await expectMiddle(page, GREEN);

  const calls = Array.from({ length: 40 }, (_, n) => `float f${n + 1}(float x) { return f${n}(x) + f${n}(-x); }`);
  const before = `float f0(float x) { return sin(x); }\n${calls.join("\n")}`;
  await open(page, { "calls.frag": fragment("color = vec4(f40(uv.x));", before) });
  await expect(page.locator("#picture-note")).toContainText("too large for a graphics driver");

  await open(page, { "buffer.frag": fragment("color = all[0];", "layout(binding = 0) buffer B { vec4 all[]; };") });
  await expect(page.locator("#picture-note")).toContainText("WebGL cannot draw this shader");
  await expect(page.locator("#status")).toContainText("Compiled");

  await open(page, { "red.frag": fragment("color = vec4(1, 0, 0, 1);") });
  await expectMiddle(page, RED);
});
