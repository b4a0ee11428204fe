import { deflateSync } from "node:zlib";
import { test as base, expect } from "@playwright/test";

export { expect };

/** Any uncaught exception fails a test. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(page);
    expect(errors).toEqual([]);
  },
});

export const fragment = (body, before = "") =>
  `#version 450\n${before}\nlayout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 color;\nvoid main() {\n${body}\n}\n`;

/** A link as the format describes it, made without the page's code. */
export const linkTo = (state) => `/#v1.${deflateSync(JSON.stringify(state)).toString("base64url")}`;

export async function settle(page) {
  await expect(page.locator("#output")).toHaveAttribute("aria-busy", "false");
  await expect(page.locator("#picture")).not.toHaveAttribute("aria-busy", "true");
}

/** `files` maps names to texts. */
export async function open(page, files, settings = {}) {
  await page.goto(linkTo({ files: Object.entries(files).map(([name, text]) => ({ name, text })), settings }));
  await expect(page.locator("#files button")).toHaveText(Object.keys(files));
  await settle(page);
}

export async function openExample(page, title) {
  await page.getByLabel("Example").selectOption(title);
  await page.getByRole("button", { name: "Open" }).click();
  await settle(page);
}

export const editor = (page) => page.locator("#editors > :not([hidden]) .cm-content");

export async function downloaded(page, buttonName) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: buttonName, exact: true }).click(),
  ]);
  return {
    name: download.suggestedFilename(),
    bytes: Buffer.concat(await (await download.createReadStream()).toArray()),
  };
}

/** The colours on the screen at some places of the picture, each given from 0 to 1 and from the top left. */
export async function colours(page, ...places) {
  const png = [...(await page.locator("#picture").screenshot())];
  const read = async ({ png, places }) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return places.map(([x, y]) => [...canvas.getImageData(x * image.width, y * image.height, 1, 1).data].slice(0, 3));
  };
  return page.evaluate(read, { png, places });
}
