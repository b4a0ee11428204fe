//! What each name in a file is, for its colour.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{Class, Workspace, complete, describe, lexer};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Highlight {
    /// Within one line.
    pub range: Range<usize>,
    pub class: Class,
    pub is_declaration: bool,
    pub is_constant: bool,
    pub is_built_in: bool,
}

impl Workspace {
    /// In the order of the text, and none within another.
    pub fn highlight(&mut self, path: &str) -> Vec<Highlight> {
        let Some((unit, file)) = self.unit(path) else { return Vec::new() };
        let (text, skipped) = (unit.text(file), unit.skipped(file));
        let plain =
            |range, class| Highlight { range, class, is_declaration: false, is_constant: false, is_built_in: false };
        let mut all = Vec::new();
        for group in &skipped {
            let mut start = group.start;
            for line in text[group.clone()].split(['\n', '\r']) {
                all.extend((!line.trim().is_empty()).then(|| plain(start..start + line.len(), Class::Skipped)));
                start += line.len() + 1;
            }
        }
        let built_ins: FxHashMap<String, Class> =
            complete::built_ins(&unit).into_iter().map(|it| (it.label, it.class)).collect();
        let mut follows_dot = false;
        for token in lexer::code_from(text, 0) {
            let is_member = std::mem::replace(&mut follows_dot, token.text == ".");
            let group = skipped.get(skipped.partition_point(|group| group.end <= token.start));
            if token.kind != lexer::Kind::Word || group.is_some_and(|group| group.contains(&token.start)) {
                continue;
            }
            if let Some(occurrence) = unit.occurrences_at(file, token.start).next() {
                let declaration = unit.declaration(occurrence.symbol);
                let (is_declaration, is_constant) = (occurrence.is_declaration, declaration.storage.contains("const"));
                all.push(Highlight {
                    is_declaration,
                    is_constant,
                    ..plain(token.range(), describe::class(declaration))
                });
            } else if let Some(&class) =
                built_ins.get(token.text).filter(|&&class| class != Class::Keyword && !is_member && !token.in_directive)
            {
                all.push(Highlight { is_built_in: true, ..plain(token.range(), class) });
            }
        }
        all.sort_by_key(|highlight| highlight.range.start);
        all
    }
}
