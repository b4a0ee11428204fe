// The keyboard, narrow screens, light and dark. The screenshots go to `test-results`.

import AxeBuilder from "@axe-core/playwright";
import { editor, expect, fragment, open, settle, test } from "./support.js";

const SCREENS = { wide: { width: 1360, height: 820 }, narrow: { width: 360, height: 740 } };

for (const [size, viewport] of Object.entries(SCREENS)) {
  for (const colorScheme of ["light", "dark"]) {
    test(`a ${size} screen in ${colorScheme} fits the page, and passes axe's checks`, async ({ page }) => {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await page.goto("/");
      await settle(page);
      await editor(page).click();
      await page.keyboard.press("Control+Home");
      for (let line = 1; line < 15; line++) await page.keyboard.press("ArrowDown");
      await page.locator("#spirv").scrollIntoViewIfNeeded();
      await expect(page.locator("#spirv .linked").first()).toBeInViewport();
      await page.screenshot({ path: `test-results/${size}-${colorScheme}.png`, fullPage: true });

      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    });
  }
}

test("the chosen theme beats the system's, and stays", async ({ page }) => {
  await page.goto("/");
  const panel = page.locator("#source");
  await expect(panel).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  await expect(panel).toHaveCSS("background-color", "rgb(15, 17, 23)");
});

test("the keyboard reaches every control, and leaves both editors", async ({ page }) => {
  await open(page, { "a.frag": fragment("color = vec4(sqrt(uv), 0, 1);") });
  const controls = page.locator("button:enabled, select, input, .cm-content").filter({ visible: true });
  for (const control of await controls.all()) {
    await page.keyboard.press("Tab");
    await expect(control).toBeFocused();
  }

  await page.keyboard.press("Control+End");
  for (let line = 0; line < 4; line++) await page.keyboard.press("ArrowUp");
  await expect(editor(page).locator(".linked")).toContainText("sqrt(uv)");

  await editor(page).focus();
  await page.keyboard.press("Control+End");
  for (const key of ["ArrowUp", "ArrowUp", "ArrowRight", "Control+i"]) await page.keyboard.press(key);
  await expect(page.locator(".cm-tooltip-hover")).toContainText("vec4 color");
});
