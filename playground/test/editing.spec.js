// The editor, the files, the settings and the outputs.

import { load } from "glasswing";
import { downloaded, editor, expect, fragment, open, openExample, settle, test } from "./support.js";

const TONE = "// Scales by <b>gain</b>.\nvec4 tone(vec2 at) {\n    return vec4(sqrt(at), 0, 1);\n}\n";
const PROJECT = {
  "a.frag": fragment("color = tone(uv);\ncolor.x = cos(uv.y);", '#include "lib/tone.glsl"'),
  "lib/tone.glsl": TONE,
};

test("the language server marks errors, completes and describes", async ({ page }) => {
  await open(page, PROJECT);
  await editor(page).getByText("tone", { exact: true }).hover();
  await expect(page.locator(".cm-tooltip-hover")).toContainText("vec4 tone(vec2 at)");
  await expect(page.locator(".cm-tooltip-hover")).toContainText("Scales by <b>gain</b>.");

  await editor(page).getByText("color.x").click();
  await page.keyboard.press("End");
  await page.keyboard.type("\ncolor.y = smoothst");
  await expect(page.getByRole("option", { name: "smoothstep" })).toBeVisible();
  await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();
  await expect(page.locator("#problems")).toContainText("a.frag:8");
  await expect(page.getByRole("button", { name: "Download .spv", exact: true })).toBeDisabled();

  await page.getByRole("option", { name: "smoothstep" }).click();
  await page.keyboard.insertText("(0.0, 1.0, uv.x);");
  await expect(page.locator("#status")).toContainText("Compiled");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("the SPIR-V follows the cursor, and the source follows the SPIR-V", async ({ page }) => {
  await open(page, PROJECT);
  for (const optimize of ["No", "For speed"]) {
    await page.getByLabel("Optimize").selectOption(optimize);
    await settle(page);
    await page.getByRole("button", { name: "a.frag" }).click();
    await editor(page).getByText("cos").click();
    await expect(page.locator("#spirv .linked", { hasText: "Cos" })).toBeInViewport();
    await expect(page.locator("#spirv .linked", { hasText: "Sqrt" })).toHaveCount(0);

    await page.locator("#spirv").getByText("Sqrt").click();
    await expect(page.getByRole("button", { name: "lib/tone.glsl" })).toHaveAttribute("aria-pressed", "true");
    await expect(editor(page).locator(".linked")).toHaveText("    return vec4(sqrt(at), 0, 1);");
  }
});

test("each setting reaches the module that is downloaded", async ({ page }) => {
  const text = "RWBuffer<uint> sums; [numthreads(SIZE, 1, 1)] void run() { sums[0] = SUM; }";
  await open(page, { "sum.txt": text });
  await page.getByLabel("Language").selectOption("HLSL");
  await page.getByLabel("Stage").selectOption("Compute");
  await page.getByLabel("Target").selectOption("Vulkan 1.2");
  await page.getByLabel("Optimize").selectOption("For size");
  await page.getByLabel("Entry point").fill("run");
  await page.getByLabel("Defines").fill('SIZE=8 SUM="1 + 2"');
  await settle(page);
  await expect(page.locator("#picture")).toBeHidden();
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);

  const compiler = await load();
  const options = { target: "vulkan1.2", optimize: "size", dialect: "dxc", entryPoint: "run" };
  const shader = { name: "sum.txt", text, stage: "compute", language: "hlsl" };
  const { words } = compiler.compile(shader, { ...options, defines: { SIZE: 8, SUM: "1 + 2" } });
  expect(await downloaded(page, "Download .spv")).toEqual({ name: "sum.txt.spv", bytes: Buffer.from(words.buffer) });
  compiler.validate(compiler.assemble((await downloaded(page, "Download .spvasm")).bytes));
});

test("files are added, renamed, compiled and removed", async ({ page }) => {
  await open(page, { "a.frag": PROJECT["a.frag"] });
  await expect(page.locator("#problems")).toContainText("lib/tone.glsl");
  const inDialog = async (opener, name, action) => {
    await page.getByRole("button", { name: opener }).click();
    if (name) await page.getByLabel("Name").fill(name);
    await page.getByRole("button", { name: action, exact: true }).click();
  };
  await inDialog("New file", "a.frag", "Save");
  await page.getByRole("button", { name: "Cancel" }).click();
  await inDialog("New file", "tone.glsl", "Save");
  await expect(page.getByLabel("Source of tone.glsl")).toBeFocused();
  await page.keyboard.insertText(TONE);
  await inDialog("File…", "lib/tone.glsl", "Save");
  await expect(page.locator("#status")).toContainText("Compiled");

  await inDialog("File…", "", "Remove");
  await expect(page.locator("#files button")).toHaveText(["a.frag"]);
  await page.getByRole("button", { name: "Undo" }).click();
  await inDialog("File…", "", "Compile this file");
  await expect(page.locator("#files button")).toHaveText(["lib/tone.glsl", "a.frag"]);
  await expect(page.locator("#problems")).toContainText("#version");
});

test("the reflection is shown as tables", async ({ page }) => {
  await page.goto("/");
  await openExample(page, "Skinning (reflection)");
  const row = (table, text) => page.getByRole("table", { name: table }).getByRole("row", { name: text });
  await expect(row("Resources", "Skeleton").getByRole("cell")).toHaveText([
    "1",
    "0",
    "Skeleton",
    "storage buffer",
    "1",
  ]);
  await expect(row("Block Camera", "exposure").getByRole("cell")).toHaveText(["exposure", "float", "76", "4", ""]);
  await expect(row("Block Skeleton", "joints[0].normalTransform")).toContainText("64");
  await expect(row("Specialization constants", "INFLUENCES")).toContainText("4");
});

test("every example compiles without a message, and is drawn if it is a fragment shader", async ({ page }) => {
  await page.goto("/");
  for (const title of await page.locator("#examples option").allTextContents()) {
    await openExample(page, title);
    if (title.startsWith("Mistakes")) {
      await expect(page.locator("#status")).toHaveText("3 errors");
      await page.locator("#problems button").nth(1).click();
      await expect(editor(page)).toBeFocused();
      continue;
    }
    await expect(page.locator("#status"), title).toHaveText(/^Compiled .* bytes$/);
    await expect(page.locator("#picture-note"), title).toBeHidden();
    await expect(page.locator(".cm-lintRange"), title).toHaveCount(0);
  }
});

test("the page answers while the compiler is busy, and a newer text takes over", async ({ page }) => {
  const doubling = Array.from({ length: 19 }, (_, level) => `#define X${level + 1} X${level} X${level}`).join("\n");
  await open(page, { "a.frag": fragment("color = vec4(0);\nWORK", `#define X0 color += uv.x;\n${doubling}`) });
  await page.getByLabel("Optimize").selectOption("For speed");
  await page.getByLabel("Defines").fill("WORK=X19");
  await expect(page.locator("#status")).toHaveText("Compiling…");
  await page.getByRole("button", { name: "Reflection" }).click();
  await expect(page.locator("#reflection")).toBeVisible();
  await expect(page.locator("#status")).toHaveText("Compiling…");
  await page.getByLabel("Defines").fill("WORK=X1");
  await expect(page.locator("#status")).toHaveText(/^Compiled .* \d\d instructions/);
});
