// Light or dark: as the system says, until the user chooses.

import { find } from "./dom";
import { readItem, writeItem } from "./project/storage";

export function setUpTheme(): void {
  const { dataset } = document.documentElement;
  dataset.theme = readItem("theme") ?? "";
  find("#theme").onclick = () => {
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    writeItem("theme", dataset.theme);
  };
}
