//! `glasswing reflect`

use glasswing::Stage;
use glasswing::reflection::{Constant, Member, Reflection, Resource, Variable};

use super::arguments::{Reflect, ReflectFormat};
use super::messages::Printer;
use super::plan::{self, Job};
use crate::output;

pub fn run(Reflect { input, format }: &Reflect) -> Result<bool, String> {
    let job = Job { files: &plan::files(input, plan::Unstaged::Refused)?, macros: Vec::new() };
    let options = job.options(&input.options(true)?)?.all_warnings(glasswing::Level::Allow);
    let program = match glasswing::link_with(&job.shaders(input)?, &options, &mut job.includer(input)) {
        Ok(program) => program,
        Err(error) => {
            let mut printer = Printer::new(&input.messages);
            printer.job(&job, error.diagnostics());
            return printer.finish().map(|_| false);
        }
    };
    let reflection = program.reflection();
    let text = match format {
        ReflectFormat::Table => tables(reflection),
        ReflectFormat::Json => {
            serde_json::to_string_pretty(&glasswing_json::Versioned::new(reflection)).map_err(|it| it.to_string())?
                + "\n"
        }
    };
    output::print(text.as_bytes()).map(|()| true)
}

/// Rows whose cells are parted by tabs, as a table with aligned columns. Without rows, it is left out.
fn table(title: &str, heading: &str, rows: Vec<String>) -> Option<String> {
    rows.first()?;
    let rows: Vec<Vec<&str>> =
        [heading].into_iter().chain(rows.iter().map(String::as_str)).map(|row| row.split('\t').collect()).collect();
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.len()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let line =
        |row: &Vec<&str>| row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}")).collect::<String>();
    Some(rows.iter().fold(format!("{title}\n"), |text, row| text + line(row).trim_end() + "\n"))
}

fn stages(stages: &[Stage]) -> String {
    if stages.is_empty() {
        "unused".to_owned()
    } else {
        stages.iter().map(Stage::to_string).collect::<Vec<_>>().join(" ")
    }
}

fn member_rows(members: &[Member], depth: usize, rows: &mut Vec<String>) {
    for member in members {
        let Member { name, type_name, offset, size, dimensions, .. } = member;
        let counts = dimensions.iter().map(|it| it.count.map_or("[]".to_owned(), |count| format!("[{count}]")));
        let order = if member.row_major { "row" } else { "column" };
        let strides = dimensions.iter().map(|dimension| format!("array {}", dimension.stride));
        let strides: Vec<String> =
            strides.chain(member.matrix_stride.map(|stride| format!("{order} {stride}"))).collect();
        let (indent, counts) = ("  ".repeat(depth), counts.collect::<String>());
        rows.push(format!("{indent}{name}\t{type_name}{counts}\t{offset}\t{size}\t{}", strides.join(", ")));
        member_rows(&member.members, depth + 1, rows);
    }
}

fn tables(reflection: &Reflection) -> String {
    let Reflection { entry_points, resources, push_constants, specialization_constants, .. } = reflection;
    let entry_rows = entry_points.iter().map(|entry| {
        let size = entry.workgroup_size.map(|[x, y, z]| format!("{x} x {y} x {z}"));
        format!("{}\t{}\t{}", entry.stage, entry.name, size.unwrap_or_default())
    });
    let resource_rows = resources.iter().map(|resource| {
        let Resource { set, binding, name, descriptor_type, .. } = resource;
        let count = resource.count.map_or("any".to_owned(), |count| count.to_string());
        let alias = resource.alias_of.as_ref().map(|other| format!(" (alias of {other})")).unwrap_or_default();
        format!("{set}\t{binding}\t{name}{alias}\t{descriptor_type:?}\t{count}\t{}", stages(&resource.stages))
    });
    let push_rows =
        push_constants.iter().map(|it| format!("{}\t{}\t{}\t{}", it.name, it.offset, it.size, stages(&it.stages)));
    let constant_rows = specialization_constants.iter().map(|it| {
        let default = match it.default {
            Constant::Float(value) => format!("{value:?}"),
            other => serde_json::json!(other).to_string(),
        };
        format!("{}\t{}\t{}\t{default}\t{}", it.id, it.name, it.type_name, stages(&it.stages))
    });
    let interface_rows = entry_points.iter().flat_map(|entry| {
        let sides = entry.inputs.iter().map(|it| ("in", it)).chain(entry.outputs.iter().map(|it| ("out", it)));
        sides.map(|(side, Variable { location, component, name, type_name, index, .. })| {
            let index = if *index == 0 { String::new() } else { format!(" (index {index})") };
            format!("{} {side}\t{location}\t{component}\t{name}{index}\t{type_name}", entry.stage)
        })
    });
    let mut tables = vec![
        table("Entry points", "stage\tname\twork group", entry_rows.collect()),
        table("Resources", "set\tbinding\tname\tdescriptor\tcount\tstages", resource_rows.collect()),
        table("Push constants", "name\toffset\tsize\tstages", push_rows.collect()),
        table("Specialization constants", "id\tname\ttype\tdefault\tstages", constant_rows.collect()),
        table("Inputs and outputs", "stage\tlocation\tcomponent\tname\ttype", interface_rows.collect()),
    ];
    let blocks = resources.iter().map(|it| (&it.name, &it.members));
    for (name, members) in blocks.chain(push_constants.iter().map(|it| (&it.name, &it.members))) {
        let mut rows = Vec::new();
        member_rows(members, 0, &mut rows);
        tables.push(table(&format!("Block {name}"), "member\ttype\toffset\tsize\tstrides", rows));
    }
    tables.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
