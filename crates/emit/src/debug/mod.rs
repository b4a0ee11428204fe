//! Debug information: `OpLine` for `-g`, and `NonSemantic.Shader.DebugInfo` for `-gV`.
//!
//! Each instruction belongs to the node being emitted. Its line and scope are written just before it, where they
//! differ from those of the instruction before.

mod sources;
mod symbols;
mod types;

use glasswing_base::Span;
use glasswing_spirv::{DebugInfo, Id, InstId, Op, Section, encode_string, operands};
use glasswing_tree::Type;
use rustc_hash::FxHashMap;

use self::sources::{Position, Source};
use crate::Emitter;
use crate::builder::{Operands, ids};
use crate::types::Promised;

/// What debuggers have read the longest. A module moves to the later one only for a type that needs it.
const SET: &str = "NonSemantic.Shader.DebugInfo.100";
const LATER_SET: &str = "NonSemantic.Shader.DebugInfo.101";

#[derive(Default)]
pub(crate) struct Debug {
    /// Whether instructions get lines, in either form.
    pub has_lines: bool,
    /// The import of the instruction set, or `Id::NONE` without `-gV`.
    set: Id,
    compilation_unit: Id,
    /// The innermost function or block, or `Id::NONE` outside them.
    scope: Id,
    sources: Vec<Source>,
    source_indices: FxHashMap<Box<str>, usize>,
    types: FxHashMap<Type, Id>,
    /// The blocks that pointers name, and that are not described yet.
    awaited: Vec<Promised>,
    /// What holds at the end of the block `label`.
    written: Written,
}

#[derive(Clone, Copy, Default)]
struct Written {
    label: Id,
    span: Span,
    position: Option<Position>,
    scope: Id,
}

impl Emitter<'_> {
    #[inline]
    pub(crate) fn has_debug_info(&self) -> bool {
        self.debug.set.is_some()
    }

    pub(crate) fn begin_debug(&mut self) {
        self.debug.has_lines = self.options.lines || self.options.debug_info;
        if self.options.debug_info {
            self.extension("SPV_KHR_non_semantic_info");
            self.debug.set = self.module.import(SET);
            let (source, language) = (self.debug_source(0), self.source_language().0);
            let [version, dwarf_version, language] = [1, 4, language].map(|number| self.uint(number));
            self.debug.compilation_unit =
                self.describe(DebugInfo::DebugCompilationUnit, &[version, dwarf_version, source, language]);
        }
    }

    pub(crate) fn finish_debug(&mut self) {
        if self.has_debug_info() {
            self.describe_remaining_types();
        }
        if !self.options.strip {
            self.emit_sources();
        }
    }

    fn require_later_set(&mut self) {
        if let Some(import) = self.module.def(self.debug.set) {
            self.module.set_operands(import, &encode_string(LATER_SET).collect::<Operands>());
        }
    }

    fn debug_operands(&self, instruction: DebugInfo, arguments: &[Id]) -> Operands {
        let mut operands = ids(arguments);
        operands.insert_from_slice(0, &operands![self.debug.set, instruction]);
        operands
    }

    /// A debug instruction outside functions. Equal ones are shared.
    fn describe(&mut self, instruction: DebugInfo, arguments: &[Id]) -> Id {
        let void = self.void_type();
        self.module.intern(Op::ExtInst, void, &self.debug_operands(instruction, arguments))
    }

    /// A debug instruction outside functions that stands for one thing, however like another it is.
    fn describe_as(&mut self, result: Id, op: Op, instruction: DebugInfo, arguments: &[Id]) -> Id {
        let void = self.void_type();
        let inst = self.module.create(op, void, result, &self.debug_operands(instruction, arguments));
        self.module.section_mut(Section::Globals).push(inst);
        result
    }

    fn describe_new(&mut self, instruction: DebugInfo, arguments: &[Id]) -> Id {
        let result = self.module.new_id();
        self.describe_as(result, Op::ExtInst, instruction, arguments)
    }

    /// A debug instruction for a block, not yet placed.
    fn note(&mut self, instruction: DebugInfo, arguments: &[Id]) -> InstId {
        let (void, result) = (self.void_type(), self.module.new_id());
        self.module.create(Op::ExtInst, void, result, &self.debug_operands(instruction, arguments))
    }

    /// Writes the scope and the line for the next instruction of the block `label`.
    pub(crate) fn write_location(&mut self, label: Id) {
        let mut written = Some(self.debug.written).filter(|written| written.label == label).unwrap_or_default();
        written.label = label;
        if written.scope != self.debug.scope && self.debug.scope.is_some() {
            let inst = self.note(DebugInfo::DebugScope, &[self.debug.scope]);
            self.body.append(inst);
            written.scope = self.debug.scope;
        }
        if written.span != self.span && !self.span.is_none() {
            let position = self.position(self.span);
            if written.position != Some(position) {
                let inst = self.line(position);
                self.body.append(inst);
            }
            (written.span, written.position) = (self.span, Some(position));
        }
        self.debug.written = written;
    }

    fn line(&mut self, position: Position) -> InstId {
        if !self.has_debug_info() {
            let file = self.source_name(position.source);
            return self.module.create(Op::Line, Id::NONE, Id::NONE, &operands![file, position.line, 0]);
        }
        let (source, line, column) = (self.debug_source(position.source), self.uint(position.line), self.uint(0));
        self.note(DebugInfo::DebugLine, &[source, line, line, column, column])
    }

    /// The `OpLine` that goes before a function, with `-g`.
    pub(crate) fn function_line(&mut self, span: Span) -> Option<InstId> {
        (self.debug.has_lines && !self.has_debug_info() && !span.is_none()).then(|| {
            let position = self.position(span);
            self.line(position)
        })
    }

    /// The source, line and column operands of a declaration.
    fn place_of(&mut self, span: Span) -> [Id; 3] {
        let position = self.position(span);
        [self.debug_source(position.source), self.uint(position.line), self.uint(0)]
    }

    /// Opens a lexical block, and gives the scope to go back to with [`Emitter::leave_scope`].
    pub(crate) fn enter_scope(&mut self, span: Span) -> Id {
        let outer = self.debug.scope;
        if outer.is_some() {
            let [source, line, column] = self.place_of(span);
            self.debug.scope = self.describe_new(DebugInfo::DebugLexicalBlock, &[source, line, column, outer]);
        }
        outer
    }

    pub(crate) fn leave_scope(&mut self, outer: Id) {
        self.debug.scope = outer;
    }
}
