// Small helpers for the page. Strings only ever become text nodes, never markup.

export function find<Type extends HTMLElement = HTMLElement>(selector: string): Type {
  const found = document.querySelector<Type>(selector);
  if (!found) throw new Error(`the page lacks ${selector}`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (label: string, onclick: () => void): HTMLButtonElement =>
  element("button", { type: "button", onclick }, label);

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Shows a message below the settings, until it is dismissed or another comes. */
export function notify(message: string, ...controls: HTMLElement[]): void {
  find("#notice").replaceChildren(element("span", {}, message), ...controls, button("Dismiss", dismissNotice));
}

export const dismissNotice = (): void => find("#notice").replaceChildren();
