// The settings, as the form at the top of the page.

import { find } from "./dom";
import { DEFAULT_SETTINGS, MENUS, type Settings } from "./project/state";

const form = find<HTMLFormElement>("#settings");
const control = (name: string) => form.elements.namedItem(name) as HTMLInputElement;

function showWhatApplies(): void {
  find("#dialect").hidden = control("language").value !== "hlsl";
}

export function setUpSettings(onChange: () => void): void {
  for (const [name, choices] of Object.entries(MENUS)) {
    control(name).append(...Object.entries(choices).map(([value, label]) => new Option(label, value)));
  }
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    showWhatApplies();
    onChange();
  };
}

export function readSettings(): Settings {
  const valueOfControl = ({ type, checked, value }: HTMLInputElement) => (type === "checkbox" ? checked : value);
  const entries = Object.keys(DEFAULT_SETTINGS).map((name) => [name, valueOfControl(control(name))]);
  return Object.fromEntries(entries);
}

export function writeSettings(settings: Settings): void {
  for (const [name, value] of Object.entries(settings)) {
    Object.assign(control(name), typeof value === "boolean" ? { checked: value } : { value });
  }
  showWhatApplies();
}
