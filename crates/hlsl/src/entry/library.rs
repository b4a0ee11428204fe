//! Finds the entry points of a library, without reading the rest of it.

use glasswing_base::Span;
use glasswing_lang::Stage;
use glasswing_preprocess::TokenKind as T;

use crate::Translator;

/// Each stage is a pass over the whole text.
const MAX_ENTRY_POINTS: usize = 1024;

const STAGES: [(&str, Stage); 14] = [
    ("vertex", Stage::Vertex),
    ("hull", Stage::TessControl),
    ("domain", Stage::TessEvaluation),
    ("geometry", Stage::Geometry),
    ("pixel", Stage::Fragment),
    ("compute", Stage::Compute),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
    ("amplification", Stage::Task),
    ("mesh", Stage::Mesh),
];

impl Translator<'_> {
    /// The name and the stage of each function with `[shader("...")]`.
    pub fn library_entry_points(&mut self) -> Vec<(String, Stage)> {
        let (mut found, mut stage, mut depth) = (Vec::new(), None, 0u32);
        while !self.is_at(T::End) && found.len() <= MAX_ENTRY_POINTS {
            let token = self.bump();
            match token.kind {
                T::LeftBracket => depth += 1,
                T::RightBracket => depth = depth.saturating_sub(1),
                T::Identifier if self.is_at(T::LeftParen) => {
                    let text = self.text(token.name());
                    if depth == 0 {
                        let entry_point = stage.take().map(|stage| (text.to_owned(), stage));
                        found.extend(entry_point.filter(|it| !found.contains(it)));
                    } else if text.eq_ignore_ascii_case("shader") && self.kind_after(1) == T::String {
                        stage = self.named_stage();
                    }
                }
                _ => {}
            }
        }
        if found.len() > MAX_ENTRY_POINTS {
            error!(self, TOO_DEEP, self.last_span(), "a library may have at most {MAX_ENTRY_POINTS} entry points");
        } else if found.is_empty() && !self.diagnostics.has_errors() {
            error!(self, BAD_ENTRY_POINT, Span::NONE, "the library has no entry point")
                .note("an entry point has an attribute such as `[shader(\"raygeneration\")]`");
        }
        found
    }

    fn named_stage(&mut self) -> Option<Stage> {
        let token = self.token_at(self.cursor.at + 1);
        let stage = STAGES.iter().find(|row| row.0.eq_ignore_ascii_case(self.text(token.name())));
        if stage.is_none() {
            error!(self, UNSUPPORTED, token.span, "Vulkan has no stage \"{}\"", self.text(token.name()));
        }
        stage.map(|row| row.1)
    }
}
