//! Pragmas. One that is not known is ignored, as the language asks.

use glasswing_base::Span;
use glasswing_lang::{Extension, Gate};
use glasswing_preprocess::{Token, TokenKind};
use glasswing_tree::ModeFlags;

use super::Checker;

const SPIRV: Gate = Gate::OPEN.spirv(0);
const INDEXING: Gate = Gate::extension(&[Extension::EXT_shader_64bit_indexing]);

/// Each pragma that is one word: what it sets, and what it needs.
fn switch(word: &str) -> Option<(ModeFlags, Gate)> {
    Some(match word {
        "use_storage_buffer" => (ModeFlags::STORAGE_BUFFER, SPIRV),
        "use_vulkan_memory_model" => (ModeFlags::VULKAN_MEMORY_MODEL, SPIRV),
        "use_variable_pointers" => (ModeFlags::VARIABLE_POINTERS, Gate::OPEN.spirv(3)),
        "use_replicated_composites" => (ModeFlags::REPLICATED_COMPOSITES, SPIRV),
        "shader_64bit_indexing" => (ModeFlags::INDEXING_64_BIT, INDEXING),
        "promote_uint32_indices" => (ModeFlags::PROMOTE_UINT32_INDICES, INDEXING),
        "glslang_binary_double_output" => (ModeFlags::BINARY_DOUBLE_OUTPUT, Gate::OPEN),
        _ => return None,
    })
}

impl Checker<'_> {
    #[cold]
    pub fn pragma(&mut self, tokens: &[Token], span: Span) {
        let word = |token: &Token| match token.kind {
            TokenKind::Identifier => &self.unit.names[token.name()],
            TokenKind::LeftParen => "(",
            TokenKind::RightParen => ")",
            _ => "",
        };
        match tokens.iter().map(word).collect::<Vec<_>>()[..] {
            ["optimize" | "debug", "(", _, ")"] => {}
            [name @ ("optimize" | "debug"), ..] => {
                error!(self, BAD_PRAGMA, span, "expected `#pragma {name}(on)` or `#pragma {name}(off)`");
            }
            ["STDGL", "invariant", "(", "all", ")"] => self.make_all_invariant(span),
            [name, ref rest @ ..] => {
                let Some((flag, gate)) = switch(name) else { return };
                if !self.unit.dialect.is_spirv() && flag != ModeFlags::BINARY_DOUBLE_OUTPUT {
                    return;
                }
                if !rest.is_empty() {
                    error!(self, BAD_PRAGMA, span, "nothing may follow `#pragma {name}`");
                }
                self.require_keyword(&gate, tokens[0].name(), span);
                self.unit.modes.flags |= flag;
            }
            [] => {}
        }
    }
}
