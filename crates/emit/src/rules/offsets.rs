//! The rules for the members of buffers. They are the loosest that Vulkan has, those of `scalarBlockLayout`.

use glasswing_base::Span;
use glasswing_spirv::{Id, Op};
use glasswing_tree::layout::is_stored_as_array;
use glasswing_tree::{Contents, LayoutFlags, Member, ModeFlags, Size, StructId, Type};

use crate::Emitter;
use crate::types::Setting;

#[derive(Clone, Copy)]
struct Placed<'a> {
    member: &'a Member,
    offset: u32,
}

impl Emitter<'_> {
    /// `ty` is the SPIR-V type of the structure `id`, whose members lie at `offsets`.
    pub(crate) fn check_members(&mut self, ty: Id, id: StructId, setting: Setting, offsets: &[u32]) {
        let members = &self.unit.types.structs[id].members;
        let applies = self.is_strict() || self.unit.modes.has(ModeFlags::STATED_OFFSETS);
        if !applies || self.is_too_large || setting.packing.is_none() || offsets.len() != members.len() {
            return;
        }
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by_key(|&index| offsets[index]);
        let mut previous: Option<Placed<'_>> = None;
        for index in order {
            let (member, offset, part) = (&members[index], offsets[index], self.part_type(ty, index as u32));
            if !self.check_member(member, part, offset, index + 1 == members.len()) {
                return;
            }
            if self.unit.layout(member.qualifiers).has(LayoutFlags::BUFFER_TYPE) {
                self.forbid(self.member_span(member), "only a heap can have a `buffer_type` as a member");
                return;
            }
            if let Some(other) = previous
                && let Some(end) = self.end_beyond(other, offset, setting)
            {
                let (name, span) = (&self.unit.names[member.name], self.member_span(member));
                self.forbid(span, format!("`{name}` begins at byte {offset}, inside another member"))
                    .label(other.member.span, format!("this one ends at byte {end}"));
                return;
            }
            previous = Some(Placed { member, offset });
        }
    }

    /// Other offsets than the stated ones are known only to the driver.
    pub(crate) fn check_heap_member(&mut self, member: &Member, part: Id, is_last: bool) {
        let layout = self.unit.layout(member.qualifiers);
        let offset = layout.offset.filter(|_| layout.has(LayoutFlags::EXPLICIT_OFFSET));
        if self.is_strict() {
            self.check_member(member, part, offset.unwrap_or(0), is_last);
        }
    }

    /// Whether `member`, of the SPIR-V type `part`, may lie there.
    fn check_member(&mut self, member: &Member, part: Id, offset: u32, is_last: bool) -> bool {
        let (name, span) = (&self.unit.names[member.name], self.member_span(member));
        let alignment = if offset.is_multiple_of(8) { 8 } else { self.largest_scalar_bytes(part) };
        if let Some(problem) = self.open_size_problem(member.ty, part, is_last) {
            self.forbid(span, problem);
        } else if !offset.is_multiple_of(alignment) {
            self.forbid(span, format!("`{name}` needs an offset that is a multiple of {alignment}, not {offset}"));
        } else {
            return true;
        }
        false
    }

    fn member_span(&self, member: &Member) -> Span {
        if member.span.is_none() { self.span } else { member.span }
    }

    /// Where a member at an offset ends, if that is past `limit`. The padding after its last component is free.
    fn end_beyond(&mut self, Placed { member, offset }: Placed<'_>, limit: u32, outer: Setting) -> Option<u32> {
        let setting = self.member_setting(member, outer);
        let padded = self.types.ruler.measure(self.unit, member.ty, outer.packing?, setting.order()).size;
        (padded > limit - offset)
            .then(|| offset.saturating_add(self.reach(member.ty, setting)))
            .filter(|&end| end > limit)
    }

    fn open_size_problem(&self, ty: Type, id: Id, is_last: bool) -> Option<&'static str> {
        let (types, inner) = (&self.unit.types, self.scalar_type_of(id));
        let ends_open = self.module.op_of(inner) == Op::TypeStruct
            && self
                .module
                .operands_of(inner)
                .last()
                .is_some_and(|it| self.module.op_of(it.id()) == Op::TypeRuntimeArray);
        let is_specialized = types.contents(ty).contains(Contents::LONG_VECTOR)
            && types.as_parametric(types.innermost(ty)).is_some_and(|it| !matches!(it.parameters[0], Size::Fixed(_)));
        if ends_open || (self.module.op_of(id) == Op::TypeRuntimeArray && !is_last) {
            Some("only the last member of a whole buffer can be an array without a size")
        } else {
            is_specialized.then_some("a vector in a buffer cannot have a specialization constant as its size")
        }
    }

    /// The bytes from the start of a `ty` to the end of its last component.
    fn reach(&mut self, ty: Type, setting: Setting) -> u32 {
        let (unit, Some(packing)) = (self.unit, setting.packing) else { return 0 };
        let extent = self.types.ruler.measure(unit, ty, packing, setting.order());
        let (last, count) = match (unit.types.as_array(ty), unit.types.struct_id(ty), ty.component()) {
            (Some((element, size)), ..) => (self.reach(element, setting), unit.default_length(size)),
            (_, Some(id), _) => {
                let Some(member) = unit.types.structs[id].members.last() else { return 0 };
                let offsets = self.types.ruler.known_offsets(unit, id, packing, setting.order());
                let last = offsets[offsets.len() - 1];
                return last.saturating_add(self.reach(member.ty, self.member_setting(member, setting)));
            }
            (.., Some(scalar)) if ty.is_matrix() => {
                let by_rows = setting.is_row_major() && !is_stored_as_array(unit, ty);
                let (length, count) = if by_rows { (ty.columns(), ty.rows()) } else { (ty.rows(), ty.columns()) };
                (length * scalar.bits().div_ceil(8), count)
            }
            _ => return extent.size,
        };
        extent.stride.saturating_mul(count.saturating_sub(1)).saturating_add(last)
    }
}
