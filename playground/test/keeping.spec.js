// Links, and work that survives.

import { editor, expect, fragment, linkTo, open, openExample, settle, test } from "./support.js";

const MINE = { "mine.frag": fragment("color = vec4(0.25);") };

test("a link holds the whole state", async ({ page, browser }) => {
  const settings = { language: "hlsl", stage: "compute", target: "vulkan1.3", optimize: "size", dialect: "glslang" };
  const all = { ...settings, entryPoint: "run", defines: "N=4", autoMap: true };
  await open(page, { "a.hlsl": '#include "é 影.h"', "é 影.h": "[numthreads(N, 1, 1)] void run() {} // 🦋" }, all);
  await page.getByRole("button", { name: "é 影.h" }).click();
  await page.getByRole("button", { name: "Reflection" }).click();
  await page.getByRole("button", { name: "Copy link" }).click();

  const other = await browser.newPage();
  await other.goto(await page.getByLabel("Link").inputValue());
  await expect(editor(other)).toContainText("🦋");
  await expect(other.getByRole("table", { name: "Entry point" })).toContainText("4 × 1 × 1");
  const form = await other.locator("#settings").evaluate((form) => Object.fromEntries(new FormData(form)));
  expect(form).toEqual({ ...all, autoMap: "on" });
  await other.close();
});

test("the last keystroke survives a reload, also after opening a link", async ({ page }) => {
  await open(page, MINE);
  await editor(page).click();
  await page.keyboard.insertText("// kept");
  await page.reload();
  await expect(editor(page)).toContainText("// kept");
});

test("work that an example replaces can be had back after a reload", async ({ page }) => {
  await open(page, MINE);
  await openExample(page, "Sum (subgroups)");
  await openExample(page, "Skinning (reflection)");
  await page.reload();
  await openExample(page, "Your earlier work");
  await expect(editor(page)).toContainText("vec4(0.25)");
});

test("a damaged link gives a message, and harms no work", async ({ page }) => {
  await open(page, MINE);
  const file = { name: "a.frag", text: "some text that is long enough to cut" };
  const good = linkTo({ files: [file] });
  for (const [link, message] of [
    [good.slice(0, -3), "damaged or cut short"],
    [`${good.slice(0, 30)}${good[30] === "A" ? "B" : "A"}${good.slice(31)}`, "damaged or cut short"],
    ["/#v1.%%%", "damaged or cut short"],
    ["/#v1.", "damaged or cut short"],
    ["/#v2.AAAA", "newer playground"],
    ["/#section", "not one of this playground's"],
    [linkTo(null), "no files"],
    [linkTo({ files: [{ name: "a" }] }), "incomplete"],
    [linkTo({ files: [file, file] }), "name that cannot be used"],
    [linkTo({ files: [file], settings: { stage: "constructor" } }), "“stage” has an unknown value"],
    [linkTo({ files: [{ name: "a", text: " ".repeat(50 << 20) }] }), "more than 2 MiB"],
  ]) {
    await page.goto(link);
    await expect(page.locator("#notice")).toContainText(message);
    await page.getByRole("button", { name: "Dismiss" }).click();
  }
  await page.goto("about:blank");
  await page.goto(good.slice(0, -9));
  await expect(page.locator("#notice")).toContainText("damaged or cut short");
  await expect(editor(page)).toContainText("vec4(0.25)");
});

test("text from a link is never markup", async ({ page }) => {
  const markup = "<img src=x class=planted>";
  const before = `// ${markup} [link](x) ![image](x)\nfloat noted() { return 1.0; }\n#error ${markup}`;
  await open(page, { [markup]: fragment("color = vec4(noted());", before) }, { defines: `A="${markup}"` });
  await expect(page.locator("#problems")).toContainText(`${markup}:4`);
  await editor(page).getByText("noted").last().hover();
  await expect(page.locator(".cm-tooltip-hover")).toContainText(`${markup} [link](x)`);
  await expect(page.locator("main img:not(.cm-widgetBuffer), main a, .planted")).toHaveCount(0);

  await open(page, { "b.frag": fragment("") }, { entryPoint: markup });
  await page.getByRole("button", { name: "Reflection" }).click();
  await expect(page.getByRole("cell", { name: markup })).toBeVisible();
  await expect(page.locator(".planted")).toHaveCount(0);
});

test("damaged storage gives the first example", async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem("glasswing.current", '{"files": 3'));
  await page.goto("/");
  await settle(page);
  await expect(page.locator("#status")).toContainText("Compiled");
});
