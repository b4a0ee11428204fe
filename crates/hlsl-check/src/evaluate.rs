//! The values of constant expressions: array sizes, arguments of templates, labels and attributes.

use glasswing_hlsl_syntax as syntax;
use smallvec::SmallVec;

use crate::checker::{Checked, Checker};
use crate::{
    BinaryOperator, ExpressionId, ExpressionKind, IntrinsicCall, Length, Modifiers, Scalar, Shape, Type, TypeKind,
    Value, VariableId, VariableKind,
};

/// A constant's scalars, row by row and member by member.
type Components = SmallVec<[Component; 4]>;

#[derive(Clone, Copy)]
struct Component {
    value: Value,
    scalar: Scalar,
}

impl Component {
    fn convert(self, scalar: Scalar) -> Component {
        Component { value: self.value.convert(self.scalar, scalar), scalar }
    }
}

/// What one evaluation may still cost. Beyond it, an expression counts as not constant.
struct Budget {
    steps: u32,
    depth: u32,
}

impl Budget {
    const FULL: Budget = Budget { steps: 1 << 18, depth: 2 * syntax::MAX_NESTING };

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps = self.steps.checked_sub(u32::try_from(steps).ok()?)?;
        Some(())
    }
}

/// The intrinsics on floats that a constant may use.
fn float_function(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (name, arguments) {
        ("abs", &[x]) => x.abs(),
        ("ceil", &[x]) => x.ceil(),
        ("floor", &[x]) => x.floor(),
        ("round", &[x]) => x.round_ties_even(),
        ("trunc", &[x]) => x.trunc(),
        ("sqrt", &[x]) => x.sqrt(),
        ("rcp", &[x]) => 1.0 / x,
        ("exp", &[x]) => libm::exp(x),
        ("exp2", &[x]) => libm::exp2(x),
        ("log", &[x]) => libm::log(x),
        ("log2", &[x]) => libm::log2(x),
        ("pow", &[x, y]) => libm::pow(x, y),
        _ => return None,
    })
}

fn intrinsic(name: &str, arguments: &[Component], result: Scalar) -> Option<Value> {
    let is_less = |a: Component, b: Component| {
        a.value.binary(BinaryOperator::Less, b.value, a.scalar).is_some_and(Value::is_true)
    };
    let least = |a, b| if is_less(b, a) { b } else { a };
    let greatest = |a, b| if is_less(a, b) { b } else { a };
    Some(match (name, arguments) {
        ("min", &[a, b]) => least(a, b).value,
        ("max", &[a, b]) => greatest(a, b).value,
        ("clamp", &[x, low, high]) => least(greatest(x, low), high).value,
        ("select", &[condition, a, b]) => if condition.value.is_true() { a } else { b }.value,
        ("abs", &[x]) if result.is_unsigned() => x.value,
        ("abs", &[x]) if result.is_integer() => Value::int(x.value.as_int().wrapping_abs(), result),
        ("asuint" | "asint", &[x]) if x.scalar.is_float() => {
            Value::int((x.value.as_float(x.scalar) as f32).to_bits().into(), result)
        }
        ("asuint" | "asint", &[x]) => Value::int(x.value.as_int(), result),
        _ if result.is_float() => {
            let floats: SmallVec<[f64; 2]> = arguments.iter().map(|x| x.value.as_float(x.scalar)).collect();
            Value::float(float_function(name, &floats)?, result)
        }
        _ => return None,
    })
}

impl Checker<'_> {
    /// The value of an expression that is one constant.
    pub fn scalar_value(&self, expression: ExpressionId) -> Option<Value> {
        match self.program[expression].kind {
            ExpressionKind::Constant(value) => Some(value),
            ExpressionKind::Variable(variable) if self.ty(expression).is_scalar() => {
                self.program.variables[variable].value
            }
            _ => match *self.evaluate(expression, &mut { Budget::FULL })? {
                [only] => Some(only.value),
                _ => None,
            },
        }
    }

    /// `what` says what it is, for the message.
    pub fn constant_integer(&mut self, expression: syntax::ExpressionId, what: &str) -> Checked<i64> {
        let expression = self.expression(expression)?;
        match self.scalar_value(expression) {
            Some(value @ (Value::Int(_) | Value::Bool(_))) => Ok(value.as_int()),
            _ => fail!(self, NOT_CONSTANT, self.span(expression), "{what} must be a constant integer"),
        }
    }

    /// A constant that counts something.
    pub fn constant_count(&mut self, expression: syntax::ExpressionId, what: &str) -> Checked<u32> {
        let value = self.constant_integer(expression, what)?;
        u32::try_from(value)
            .or_else(|_| fail!(self, NOT_CONSTANT, self.tree.expressions[expression].span, "{what} cannot be {value}"))
    }

    /// The initializer of a variable that never has another value.
    pub fn fixed_initializer(&self, id: VariableId) -> Option<ExpressionId> {
        let variable = &self.program.variables[id];
        let is_own = matches!(variable.kind, VariableKind::Local | VariableKind::Static);
        variable.initializer.filter(|_| {
            is_own && variable.declared.has(Modifiers::CONST) && variable.declared.specialization().is_none()
        })
    }

    /// Whether it is made of constants and specialization constants alone.
    pub fn is_specialized(&self, expression: ExpressionId) -> bool {
        let (mut pending, mut budget) = (vec![expression], Budget::FULL);
        while let Some(expression) = pending.pop() {
            match &self.program[expression].kind {
                _ if self.program[expression].has_effects || budget.spend(1).is_none() => return false,
                ExpressionKind::Variable(id) if self.program.variables[*id].declared.specialization().is_some() => {}
                ExpressionKind::Variable(id) => match self.fixed_initializer(*id) {
                    Some(initializer) => pending.push(initializer),
                    None => return false,
                },
                ExpressionKind::This | ExpressionKind::Intrinsic(_) => return false,
                &kind => self.program.for_each_operand(kind, |operand| pending.push(operand)),
            }
        }
        true
    }

    fn evaluate(&self, expression: ExpressionId, budget: &mut Budget) -> Option<Components> {
        budget.depth = budget.depth.checked_sub(1)?;
        let components = self.evaluate_kind(expression, budget)?;
        budget.depth += 1;
        budget.spend(1 + components.len())?;
        Some(components)
    }

    /// The scalars of a constant of any type.
    pub fn component_values(&self, expression: ExpressionId) -> Option<impl Iterator<Item = Value>> {
        Some(self.evaluate(expression, &mut { Budget::FULL })?.into_iter().map(|component| component.value))
    }

    fn scalar_of(&self, expression: ExpressionId) -> Scalar {
        self.types().underlying(self.ty(expression)).component().unwrap_or(Scalar::Int)
    }

    fn evaluate_kind(&self, expression: ExpressionId, budget: &mut Budget) -> Option<Components> {
        let (ty, scalar) = (self.ty(expression), self.scalar_of(expression));
        let single = |value| Components::from_slice(&[Component { value, scalar }]);
        match &self.program[expression].kind {
            ExpressionKind::Constant(value) => Some(single(*value)),
            ExpressionKind::Variable(variable) => match self.program.variables[*variable].value {
                None if !ty.is_scalar() => self.evaluate(self.fixed_initializer(*variable)?, budget),
                value => value.map(single),
            },
            ExpressionKind::Unary(operator, operand) => {
                let apply = |x: Component| Some(Component { value: x.value.unary(*operator, scalar)?, scalar });
                self.evaluate(*operand, budget)?.into_iter().map(apply).collect()
            }
            ExpressionKind::Binary(..) => self.evaluate_chain(expression, budget),
            ExpressionKind::Conditional { condition, then, otherwise } => match *self.evaluate(*condition, budget)? {
                [only] => self.evaluate(if only.value.is_true() { *then } else { *otherwise }, budget),
                _ => None,
            },
            ExpressionKind::Convert(operand) | ExpressionKind::Cast(operand) => {
                let given = self.evaluate(*operand, budget)?;
                self.fill(ty, &mut reshaped(&given, self.ty(*operand).shape(), ty.shape()), budget)
            }
            ExpressionKind::Construct(items) | ExpressionKind::List(items) => {
                let mut given = Components::new();
                for &item in &self.program[*items] {
                    given.extend(self.evaluate(item, budget)?);
                }
                if ty == Type::VOID { Some(given) } else { self.fill(ty, &mut given.into_iter(), budget) }
            }
            ExpressionKind::Intrinsic(call) => {
                let IntrinsicCall { name, object: None, arguments } = self.program.intrinsic_calls[*call] else {
                    return None;
                };
                let given: SmallVec<[Components; 3]> =
                    self.program[arguments].iter().map(|&it| self.evaluate(it, budget)).collect::<Option<_>>()?;
                let component = |index: usize| {
                    let own: Components = given.iter().map(|all| all.get(index).copied()).collect::<Option<_>>()?;
                    Some(Component { value: intrinsic(name, &own, scalar)?, scalar })
                };
                (0..ty.shape().count() as usize).map(component).collect()
            }
            kind => self.evaluate_part(kind, ty, budget),
        }
    }

    fn evaluate_chain(&self, mut first: ExpressionId, budget: &mut Budget) -> Option<Components> {
        let mut links = SmallVec::<[ExpressionId; 4]>::new();
        while let ExpressionKind::Binary(_, left, _) = self.program[first].kind {
            links.push(std::mem::replace(&mut first, left));
        }
        let mut result = self.evaluate(first, budget)?;
        for &link in links.iter().rev() {
            let ExpressionKind::Binary(operator, _, right) = self.program[link].kind else { continue };
            let is_settled = match (operator, &*result) {
                (BinaryOperator::LogicalAnd, [only]) => !only.value.is_true(),
                (BinaryOperator::LogicalOr, [only]) => only.value.is_true(),
                _ => false,
            };
            if is_settled && !self.program[right].has_effects {
                continue;
            }
            let (right, scalar) = (self.evaluate(right, budget)?, self.scalar_of(link));
            let apply = |(a, b): (&Component, &Component)| {
                Some(Component { value: a.value.binary(operator, b.value, a.scalar)?, scalar })
            };
            result = if operator == BinaryOperator::Comma {
                right
            } else {
                result.iter().zip(&right).map(apply).collect::<Option<_>>()?
            };
        }
        Some(result)
    }

    /// A member, an element or a swizzle, which has the type `ty`.
    fn evaluate_part(&self, kind: &ExpressionKind, ty: Type, budget: &mut Budget) -> Option<Components> {
        let (types, object) = (self.types(), kind.whole()?);
        let (whole, count) = (self.evaluate(object, budget)?, types.component_count(ty) as usize);
        let start = match kind {
            ExpressionKind::Swizzle { components, .. } => {
                return components.iter().map(|&it| whole.get(usize::from(it)).copied()).collect();
            }
            ExpressionKind::Index { index, .. } => {
                usize::try_from(self.evaluate(*index, budget)?.first()?.value.as_int()).ok()?.checked_mul(count)?
            }
            ExpressionKind::Member { field, .. } => {
                let fields = &types.structs[types.struct_id(self.ty(object))?].fields[*field as usize..];
                whole
                    .len()
                    .checked_sub(fields.iter().map(|field| types.component_count(field.declared.ty) as usize).sum())?
            }
            ExpressionKind::Base(_) => 0,
            _ => return None,
        };
        whole.get(start..)?.get(..count).map(Components::from_slice)
    }

    /// Deals `given` out to the scalars of `ty`.
    fn fill(&self, ty: Type, given: &mut impl Iterator<Item = Component>, budget: &mut Budget) -> Option<Components> {
        let (mut components, mut pending) = (Components::new(), SmallVec::<[Type; 4]>::from_slice(&[ty]));
        while let Some(ty) = pending.pop() {
            budget.spend(1)?;
            match self.types().kind(self.types().underlying(ty)) {
                TypeKind::Numeric(scalar, shape) => {
                    for _ in 0..shape.count() {
                        components.push(given.next()?.convert(scalar));
                    }
                }
                TypeKind::Array(element, Length::Fixed(length)) => {
                    budget.spend(length as usize)?;
                    pending.extend((0..length).map(|_| element));
                }
                TypeKind::Struct(id) => {
                    for field in self.types().lineage(id).flat_map(|id| self.types().structs[id].fields.iter().rev()) {
                        pending.push(field.bits.is_none().then_some(field.declared.ty)?);
                    }
                }
                _ => return None,
            }
        }
        Some(components)
    }
}

/// The components that a value gives to another shape: one is repeated, and a matrix keeps its corner.
fn reshaped(given: &[Component], from: Shape, to: Shape) -> impl Iterator<Item = Component> {
    (0..).map_while(move |index: u32| {
        let source = match (from, to) {
            _ if given.len() == 1 => 0,
            (Shape::Matrix { columns: wide, .. }, Shape::Matrix { columns, .. }) => {
                index / columns * wide + index % columns
            }
            _ => index,
        };
        given.get(source as usize).copied()
    })
}
