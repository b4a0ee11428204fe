//! The names that a shader declares, and the members of values.

use glasswing_base::FileId;
use glasswing_base::index::{Kind, Members, Scope};
use glasswing_driver::hlsl::vocabulary as hlsl;

use super::{Completion, Rank};
use crate::lexer::Token;
use crate::unit::{Cursor, Unit};
use crate::{Class, describe};

pub fn declared(unit: &Unit, position: usize, rank: Rank) -> Completion {
    let declaration = &unit.index.declarations[position];
    let detail = match declaration.kind {
        Kind::Function | Kind::Method => unit.spell(declaration),
        Kind::Struct | Kind::Enum | Kind::Namespace => String::new(),
        _ => unit.type_name(declaration).to_owned(),
    };
    Completion { label: unit.name(declaration).to_owned(), class: describe::class(declaration), detail, rank }
}

/// From the innermost on. Only globals are put to `is_wanted`.
pub fn in_scope(unit: &Unit, cursor: Cursor, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Completion> {
    let mut items = Vec::new();
    for scope in unit.scopes_at(cursor) {
        let rank = if scope == Scope::GLOBAL { Rank::Global } else { Rank::Near };
        for &position in unit.declared_in(scope) {
            let name = unit.name(&unit.index.declarations[position]);
            if (rank == Rank::Near || is_wanted(name))
                && crate::lexer::is_identifier(name)
                && unit.is_known_at(position, cursor)
            {
                items.push(declared(unit, position, rank));
            }
        }
    }
    items
}

/// What may follow the `::` that ends `code`.
pub fn qualified(unit: &Unit, cursor: Cursor, code: &[Token<'_>]) -> Vec<Completion> {
    let mut items = match (unit.type_before(cursor.file, code).map(|ty| unit.index.types[ty].members), code) {
        (Some(Members::Scope(scope)), _) => {
            unit.members(scope).map(|position| declared(unit, position, Rank::Near)).collect()
        }
        (_, [.., before, _]) if before.kind == crate::lexer::Kind::Word || before.text == ">" => Vec::new(),
        _ => unit.members(Scope::GLOBAL).map(|position| declared(unit, position, Rank::Global)).collect(),
    };
    if matches!(code, [.., space, _] if space.text == "vk") {
        items.extend(super::words::vulkan_names());
    }
    items
}

/// What may follow the `.` that ends `code`.
pub fn members(unit: &Unit, file: FileId, code: &[Token<'_>]) -> Vec<Completion> {
    let Some(ty) = unit.type_before(file, code).map(|ty| &unit.index.types[ty]) else { return Vec::new() };
    let method = |name: &str, detail| Completion { detail, ..Completion::word(name, Class::Method) };
    let length = (!unit.dialect.is_hlsl()).then(|| method("length", "int length()".to_owned()));
    match ty.members {
        Members::None => Vec::new(),
        Members::Scope(scope) => {
            let is_value = |&position: &usize| {
                matches!(unit.index.declarations[position].kind, Kind::Field | Kind::Method | Kind::Global)
            };
            let all = unit.members(scope).filter(is_value).map(|position| declared(unit, position, Rank::Near));
            all.filter(|item| crate::lexer::is_identifier(&item.label)).collect()
        }
        Members::Components(count) => {
            let sets = &["xyzw", "rgba", "stpq"][..if unit.dialect.is_hlsl() { 2 } else { 3 }];
            let typed = crate::lexer::word_at(unit.text(file), code[code.len() - 1].end());
            let all =
                sets.iter().flat_map(|set| swizzles(&set[..count.min(4) as usize], &unit.text(file)[typed.clone()]));
            all.map(|label| Completion { rank: Rank::Near, ..Completion::word(label, Class::Field) })
                .chain(length.filter(|_| count > 1))
                .collect()
        }
        Members::Matrix { rows, columns } => {
            let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
            let names =
                cells.flat_map(|(row, column)| [format!("_m{row}{column}"), format!("_{}{}", row + 1, column + 1)]);
            names.map(|name| Completion::word(name, Class::Field)).collect()
        }
        Members::Array(_) => Vec::from_iter(length),
        Members::Methods => {
            let describe =
                |name| method(name, hlsl::method_signatures(&ty.name, name).into_iter().next().unwrap_or_default());
            hlsl::methods(&ty.name).into_iter().map(describe).collect()
        }
    }
}

/// Each letter, the usual runs of them, and what is typed with each next letter.
fn swizzles(letters: &str, typed: &str) -> Vec<String> {
    let mut all: Vec<String> =
        letters.chars().map(String::from).chain((2..=letters.len()).map(|end| letters[..end].to_owned())).collect();
    if (1..=4).contains(&typed.len()) && typed.chars().all(|letter| letters.contains(letter)) {
        all.push(typed.to_owned());
        all.extend(letters.chars().filter(|_| typed.len() < 4).map(|letter| format!("{typed}{letter}")));
    }
    all
}
