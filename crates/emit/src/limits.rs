//! The limits that SPIR-V puts on every module, and our own on its size.

use crate::{Emitter, code};

/// How many there may be, and of what.
#[derive(Clone, Copy)]
pub(crate) struct Limit(usize, &'static str);

pub(crate) const NESTING: Limit = Limit(1023, "levels of nested control flow, each `else if` being one");
pub(crate) const STRUCT_NESTING: Limit = Limit(255, "levels of nested structures");
pub(crate) const MEMBERS: Limit = Limit(16_383, "members in one structure");
/// Tools and drivers walk a type as a tree, however few structures it is made of.
pub(crate) const NESTED_MEMBERS: Limit = Limit(1 << 22, "members in one structure, those of its structures included");
/// The arithmetic of layouts saturates at the next number.
pub(crate) const BYTES: Limit = Limit(u32::MAX as usize - 1, "bytes before a member, or in an element of an array");
pub(crate) const CASES: Limit = Limit(16_383, "cases in one `switch`");
pub(crate) const PARAMETERS: Limit = Limit(255, "parameters of one function");
pub(crate) const INDICES: Limit = Limit(255, "indices in one access");
pub(crate) const PARTS: Limit = Limit(65_532, "elements in one constant or constructor");
pub(crate) const GLOBALS: Limit = Limit(65_535, "global variables");
pub(crate) const LOCALS: Limit = Limit(524_287, "local variables");
pub(crate) const IDS: Limit = Limit(4_194_303, "ids in one module");
/// Arrays are compared element by element, and before SPIR-V 1.4 they are copied so between layouts.
pub(crate) const EXPANSION: Limit =
    Limit(1 << 21, "instructions, once arrays are copied or compared element by element");
pub(crate) const COPIED: Limit = Limit(1 << 15, "values that are copied one by one between two layouts");

impl Emitter<'_> {
    /// Whether `count` is within `limit`, and no limit was passed before. Reports the first that is.
    #[inline]
    pub(crate) fn within(&mut self, limit: Limit, count: usize) -> bool {
        if count > limit.0 && !self.is_too_large {
            self.report_limit(limit);
        }
        !self.is_too_large
    }

    #[cold]
    fn report_limit(&mut self, Limit(most, what): Limit) {
        self.is_too_large = true;
        self.diagnostics.error(code::TOO_LARGE, self.span, format!("this passes the limit of {most} {what}"));
    }

    /// The parts of a type that is about to be taken apart; 0 once the module is too large.
    pub(crate) fn bounded_part_count(&mut self, ty: glasswing_spirv::Id) -> u32 {
        let count = self.part_count(ty);
        if self.within(EXPANSION, self.module.inst_count() + count as usize) { count } else { 0 }
    }
}
