//! Everything that is visible in a dialect.

use std::fmt::Write;

use glasswing_lang::{Dialect, Limits};
use glasswing_tree::{Flags, Precision, Storage, Type};

use crate::catalog::{parameter_types, visible_overloads};
use crate::generated::{FUNCTIONS, VARIABLES};
use crate::parameter::spell_fixed;
use crate::table::{Condition, Content, Extent, Meaning, Stated, VariableRow};
use crate::{Catalog, Overload, Parameter};

/// The names of the visible functions and variables, for suggestions.
pub fn names(dialect: &Dialect) -> Vec<&'static str> {
    let functions = FUNCTIONS.iter().filter(|row| visible_overloads(row, dialect).next().is_some());
    let variables = VARIABLES.iter().filter(|row| row.is_visible(dialect));
    functions.map(|row| row.name.get()).chain(variables.map(|row| row.name.get())).collect()
}

/// One declaration a line. Those that need an extension or a version which `dialect` lacks are marked.
pub fn listing(dialect: &Dialect, limits: &Limits) -> String {
    let (mut text, mut catalog) = (String::new(), Catalog::default());
    let mark = |condition| if Condition::at(condition).is_open(dialect) { "" } else { " // not enabled" };
    for row in VARIABLES.iter().filter(|row| row.is_visible(dialect)) {
        let _ = writeln!(text, "{}{}", spell_variable(row, dialect, limits), mark(row.condition));
    }
    for name in FUNCTIONS.iter().map(|row| row.name.get()) {
        for overload in catalog.function(name, dialect).map_or(&[][..], |function| catalog.overloads(function)) {
            let _ =
                writeln!(text, "{};{}", spell_overload(name, overload, &catalog, dialect), mark(overload.condition));
        }
    }
    text
}

/// The built-ins that a shader may use as it stands.
pub struct Enabled {
    pub functions: Vec<&'static str>,
    pub variables: Vec<&'static str>,
}

/// `has_type` says whether the shader can name a type: an overload that takes another is of no use.
pub fn enabled(dialect: &Dialect, has_type: &dyn Fn(Type) -> bool) -> Enabled {
    let is_open = |condition| Condition::at(condition).is_open(dialect);
    let is_usable = |(condition, signature)| is_open(condition) && parameter_types(signature).all(has_type);
    let functions = FUNCTIONS.iter().filter(|row| visible_overloads(row, dialect).any(is_usable));
    let variables = VARIABLES.iter().filter(|row| row.is_visible(dialect) && is_open(row.condition));
    Enabled {
        functions: functions.map(|row| row.name.get()).collect(),
        variables: variables.map(|row| row.name.get()).collect(),
    }
}

/// The declaration of a variable, or those of a function's enabled overloads.
pub fn declarations(name: &str, dialect: &Dialect, limits: &Limits, has_type: &dyn Fn(Type) -> bool) -> Vec<String> {
    if let Some(row) = VariableRow::find(name, dialect) {
        let member = row.nameless_block().and_then(|block| block.members(dialect).find(|row| row.name.get() == name));
        let row = member.unwrap_or(row);
        return vec![spell_variable(row, dialect, limits).trim_end_matches(';').to_owned()];
    }
    let mut catalog = Catalog::default();
    let overloads = catalog.function(name, dialect).map_or(&[][..], |function| catalog.overloads(function));
    let enabled = overloads.iter().filter(|overload| {
        overload.is_enabled(dialect) && catalog.parameters(overload).iter().all(|it| has_type(it.ty))
    });
    enabled.map(|overload| spell_overload(name, overload, &catalog, dialect)).collect()
}

fn spell_overload(name: &str, overload: &Overload, catalog: &Catalog, dialect: &Dialect) -> String {
    let mut list: Vec<_> = catalog.parameters(overload).iter().map(|it| spell_parameter(it, dialect)).collect();
    list.extend(overload.is_variadic.then(|| "...".to_owned()));
    format!("{} {name}({})", spell_parameter(overload.declared_result(), dialect), list.join(", "))
}

fn spell_parameter(parameter: &Parameter, dialect: &Dialect) -> String {
    let storage = if parameter.storage.is_written_parameter() { parameter.storage.keyword() } else { "" };
    spell_qualifiers(parameter.flags, storage, parameter.precision, dialect) + &parameter.spell()
}

fn spell_variable(row: &VariableRow, dialect: &Dialect, limits: &Limits) -> String {
    let storage = if row.storage == Storage::Global { "" } else { row.storage.keyword() };
    let mut text = spell_qualifiers(row.flags, storage, row.precision, dialect);
    match (row.content, row.record()) {
        (_, Some(record)) => {
            let members: Vec<_> = record.members(dialect).map(|row| spell_variable(row, dialect, limits)).collect();
            let _ = write!(text, "{} {{ {} }}", record.name.get(), members.join(" "));
        }
        (Content::Plain(ty), _) => text += &spell_fixed(ty),
        _ => {}
    }
    let _ = write!(text, " {}", row.name.get());
    for extent in row.extents {
        let _ = match extent {
            Extent::None => Ok(()),
            Extent::Open => write!(text, "[]"),
            Extent::Fixed(size) => write!(text, "[{size}]"),
            Extent::Limit(limit) => write!(text, "[{}]", limits[limit]),
        };
    }
    match (row.meaning, row.content) {
        (Meaning::Number(number), _) => format!("{text} = {number};"),
        (Meaning::Limits([x, y, z]), Content::Plain(ty)) if ty.is_vector() => {
            format!("{text} = {{{}, {}, {}}};", limits[x], limits[y], limits[z])
        }
        (Meaning::Limits([limit, ..]), _) => format!("{text} = {};", limits[limit]),
        _ => text + ";",
    }
}

/// Each word is followed by a space.
fn spell_qualifiers(flags: Flags, storage: &str, precision: Stated, dialect: &Dialect) -> String {
    const WORDS: [(Flags, &str); 10] = [
        (Flags::FLAT, "flat"),
        (Flags::SMOOTH, "smooth"),
        (Flags::PATCH, "patch"),
        (Flags::PER_PRIMITIVE, "perprimitiveEXT"),
        (Flags::PER_VIEW, "perviewNV"),
        (Flags::COHERENT, "coherent"),
        (Flags::VOLATILE, "volatile"),
        (Flags::NON_TEMPORAL, "nontemporal"),
        (Flags::READ_ONLY, "readonly"),
        (Flags::WRITE_ONLY, "writeonly"),
    ];
    let precision = match precision[usize::from(dialect.is_es())] {
        _ if !dialect.is_es() && !dialect.is_vulkan() => "",
        Precision::None => "",
        Precision::Low => "lowp",
        Precision::Medium => "mediump",
        Precision::High => "highp",
    };
    let words = WORDS.iter().filter(|row| flags.contains(row.0)).map(|row| row.1).chain([storage, precision]);
    words.filter(|word| !word.is_empty()).flat_map(|word| [word, " "]).collect()
}
