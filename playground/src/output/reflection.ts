// The reflection as tables.

import type { Member, Reflection, Variable } from "glasswing";
import { counted, element, find } from "../dom";

type Row = (string | number | boolean | null)[];

interface Table {
  title: string;
  headings: string[];
  rows: Row[];
}

/** Rows in all tables together. More would make the page slow. */
const MOST_ROWS = 1000;

/** Offsets count from the start of the block, through the first element of each array. */
function memberRows(members: Member[], path = "", start = 0): Row[] {
  return members.flatMap((member) => {
    const sizes = member.dimensions.map(({ count }) => `[${count ?? ""}]`).join("");
    const strides = member.dimensions.map(({ stride }) => `array ${stride}`);
    if (member.matrix_stride) strides.push(`${member.row_major ? "row" : "column"} ${member.matrix_stride}`);
    const [name, offset] = [path + member.name, start + member.offset];
    const inner = memberRows(member.members, `${name}${"[0]".repeat(member.dimensions.length)}.`, offset);
    return [[name, member.type_name + sizes, offset, member.size, strides.join(", ")], ...inner];
  });
}

const block = (title: string, members: Member[]): Table => ({
  title,
  headings: ["Member", "Type", "Offset", "Size", "Strides"],
  rows: memberRows(members),
});

const variables = (title: string, list: Variable[]): Table => ({
  title,
  headings: ["Location", "Component", "Name", "Type"],
  rows: list.map((it) => [it.location, it.component, it.name, it.type_name]),
});

const words = (name: string): string => name.replaceAll("_", " ");

function tables({ entry_points, resources, push_constants, specialization_constants }: Reflection): Table[] {
  return [
    {
      title: "Entry point",
      headings: ["Name", "Stage", "Workgroup"],
      rows: entry_points.map((it) => [it.name, words(it.stage), it.workgroup_size?.join(" × ") ?? null]),
    },
    {
      title: "Resources",
      headings: ["Set", "Binding", "Name", "Descriptor", "Count"],
      rows: resources.map((it) => [it.set, it.binding, it.name, words(it.descriptor_type), it.count ?? "any"]),
    },
    ...resources.map((it) => block(`Block ${it.name}`, it.members)),
    ...push_constants.map((it) => block(`Push constants ${it.name}`, it.members)),
    {
      title: "Specialization constants",
      headings: ["Id", "Name", "Type", "Default"],
      rows: specialization_constants.map((it) => [it.id, it.name, it.type_name, it.default]),
    },
    ...entry_points.flatMap((it) => [variables("Inputs", it.inputs), variables("Outputs", it.outputs)]),
  ];
}

function render({ title, headings, rows }: Table): HTMLElement {
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  const body = rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, String(cell ?? "")))));
  return element("table", {}, element("caption", {}, title), element("thead", {}, head), element("tbody", {}, ...body));
}

export function showReflection(reflection: Reflection | undefined): void {
  const shown: HTMLElement[] = [];
  if (!reflection) shown.push(element("p", {}, "A library has no reflection. Choose a stage and an entry point."));
  let room = MOST_ROWS;
  for (const table of reflection ? tables(reflection) : []) {
    if (room > 0 && table.rows.length > 0) shown.push(render({ ...table, rows: table.rows.slice(0, room) }));
    room -= table.rows.length;
  }
  if (room < 0) shown.push(element("p", {}, `Left out: ${counted(-room, "more row")}.`));
  find("#reflection").replaceChildren(...shown);
}
