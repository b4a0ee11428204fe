//! Which expressions can be written.

use crate::checker::{Checked, Checker};
use crate::{Access, Class, ExpressionId, ExpressionKind, Modifiers, Program, Type, UnaryOperator, VariableKind};

fn has_repeats<T: PartialEq>(items: &[T]) -> bool {
    (1..items.len()).any(|index| items[..index].contains(&items[index]))
}

impl Program {
    /// Whether `place` lies in what a resource or a pointer refers to, and so not in the variable that holds that.
    pub fn is_behind_reference(&self, mut place: ExpressionId) -> bool {
        while let Some(whole) = self[place].kind.whole() {
            if self.types.class(self[whole].ty).is_some_and(Class::is_resource) {
                return true;
            }
            place = whole;
        }
        matches!(self[place].kind, ExpressionKind::Texel { .. }) || self.is_pointee(place)
    }

    /// Whether `place` is what a `vk::BufferPointer` points to.
    fn is_pointee(&self, place: ExpressionId) -> bool {
        matches!(self[place].kind, ExpressionKind::Intrinsic(call) if self.intrinsic_calls[call].name == "Get")
    }

    /// Why `place` cannot be written.
    pub fn write_problem(&self, mut place: ExpressionId) -> Option<&'static str> {
        let access = |resource: ExpressionId| {
            self.types.class(self[resource].ty).filter(|class| class.is_resource()).map(Class::access)
        };
        loop {
            place = match &self[place].kind {
                ExpressionKind::Swizzle { components, .. } if has_repeats(components) => {
                    return Some("a swizzle that repeats a component");
                }
                ExpressionKind::MatrixSwizzle { cells, .. } if has_repeats(cells) => {
                    return Some("a swizzle that repeats a component");
                }
                ExpressionKind::Contents(_) => return Some("in a constant buffer"),
                ExpressionKind::Index { object, .. } if access(*object).is_some() => {
                    return (access(*object) == Some(Access::Read)).then_some("in a read-only buffer");
                }
                ExpressionKind::Texel { texture, .. } => {
                    return (access(*texture) == Some(Access::Read)).then_some("in a read-only texture");
                }
                ExpressionKind::This => return None,
                ExpressionKind::Intrinsic(_) if self.is_pointee(place) => return None,
                ExpressionKind::Constant(_) => return Some("a constant"),
                ExpressionKind::Unary(UnaryOperator::PreIncrement | UnaryOperator::PreDecrement, target)
                | ExpressionKind::Assign { target, .. } => *target,
                ExpressionKind::Variable(id) => {
                    let variable = &self.variables[*id];
                    return match variable.kind {
                        VariableKind::Uniform | VariableKind::BufferMember(_) => {
                            Some("a uniform; only a `static` global can change")
                        }
                        _ if variable.declared.ty == Type::STRING => Some("a string"),
                        _ => (variable.declared.has(Modifiers::CONST) || variable.declared.specialization().is_some())
                            .then_some("a constant"),
                    };
                }
                kind => match kind.whole() {
                    Some(whole) => whole,
                    None => return Some("not a variable"),
                },
            };
        }
    }
}

impl Checker<'_> {
    pub fn require_writable(&mut self, place: ExpressionId) -> Checked<()> {
        if let Some(problem) = self.program.write_problem(place) {
            return fail!(self, NOT_WRITABLE, self.span(place), "this cannot be written: it is {problem}");
        }
        self.note_write(place);
        Ok(())
    }

    /// Notes that `place` may change.
    pub fn note_write(&mut self, place: ExpressionId) {
        if self.program.is_behind_reference(place) {
            return;
        }
        match (&self.program[self.program.access_root(place)].kind, self.here.function) {
            (&ExpressionKind::Variable(id), _) => self.program.variables[id].is_written = true,
            (ExpressionKind::This, Some(method)) => self.program.functions[method].writes_object = true,
            _ => {}
        }
    }
}
