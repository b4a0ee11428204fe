//! Constructors, casts and initializer lists. Each deals a flat run of components out to a type.

use glasswing_base::Span;
use glasswing_hlsl_check::{ExpressionId, ExpressionKind};
use glasswing_tree::{Contents, NodeId, NodeKind, Op, Qualifiers, Storage, Type, TypeKind};

use super::convert::reshapes;
use super::{Nodes, size};
use crate::{Lowerer, hlsl};

/// The most components that a cast or a list may make without spelling them out.
const MAX_COMPONENTS: u32 = 1 << 18;

enum Initializer {
    Value(NodeId),
    List(Vec<Initializer>, Span),
}

/// The values that are still to be dealt out.
#[derive(Default)]
struct Supply {
    /// The next is last.
    values: Vec<NodeId>,
    /// What serves when the values have run out; else zero does.
    filler: Option<NodeId>,
    /// What must run before the result.
    steps: Nodes,
}

impl Lowerer<'_> {
    /// Makes a value from exactly its parts, or a numeric one from scalars and vectors.
    pub fn assemble(&mut self, ty: Type, parts: &mut [NodeId], span: Span) -> NodeId {
        match ty.component() {
            _ if self.any_faulty(parts) => self.unit.add_error(span),
            _ if parts.is_empty() => self.unit.add_constant(&[], ty, span),
            Some(scalar) => self.unit.construct_numeric(ty, scalar, parts, span),
            None => self.unit.construct_composite(ty, parts, span),
        }
    }

    fn count(&self, ty: Type) -> u32 {
        self.unit.types.component_count(ty).saturating_add(self.surplus_of(ty))
    }

    /// `ty(items)`
    pub(super) fn constructor(&mut self, items: &[ExpressionId], source: hlsl::Type, span: Span) -> NodeId {
        let (ty, values) = (self.lower_type(source), items.iter().map(|&item| self.value(item)).collect::<Vec<_>>());
        if ty.is_error() || self.any_faulty(&values) {
            return self.unit.add_error(span);
        }
        if ty.is_numeric() {
            return self.deal_all(ty, Supply { values: values.into_iter().rev().collect(), ..Supply::default() }, span);
        }
        self.list_value(ty, values.into_iter().map(Initializer::Value).collect(), span)
    }

    /// `{ items }`
    pub(super) fn list(&mut self, items: &[ExpressionId], source: hlsl::Type, span: Span) -> NodeId {
        let (ty, items) = (self.lower_type(source), self.initializers(items));
        self.item_value(ty, Initializer::List(items, span), span)
    }

    fn initializers(&mut self, items: &[ExpressionId]) -> Vec<Initializer> {
        let program = self.program;
        let initializer = |&item: &ExpressionId| match &program[item].kind {
            ExpressionKind::List(inner) if program[item].ty == hlsl::Type::VOID => {
                Initializer::List(self.initializers(&program[*inner]), program[item].span)
            }
            _ => Initializer::Value(self.value(item)),
        };
        items.iter().map(initializer).collect()
    }

    /// What is dealt out whole, though it is no number: a resource, a reference to one, or an address.
    fn is_handle(&self, ty: Type) -> bool {
        !ty.is_numeric()
            && (self.is_buffer_reference(ty)
                || !matches!(self.unit.types.kind(ty), TypeKind::Struct(_) | TypeKind::Array(..)))
    }

    fn is_handle_value(&self, node: NodeId) -> bool {
        self.is_handle(self.ty(node))
            || (self.unit.types.is_block(self.ty(node)) && self.unit[node].qualifiers.storage == Storage::Buffer)
    }

    /// `(ty)node`
    pub fn cast(&mut self, node: NodeId, ty: Type, span: Span) -> NodeId {
        let from = self.ty(node);
        if self.unit.types.same(from, ty) || from.is_error() || ty.is_error() {
            return self.whole(node);
        }
        if ty == Type::VOID {
            return self.statements(&[node], span);
        }
        if from.is_numeric() && ty.is_numeric() && reshapes(from, ty) {
            return self.coerce(node, ty);
        }
        let is_single = from.is_numeric() && size(from) == 1;
        let mut supply = Supply::default();
        if is_single {
            supply.filler = Some(self.held("scalarCopy", node, &mut supply.steps));
        } else {
            supply.values.push(node);
        }
        self.deal_all(ty, supply, span)
    }

    pub fn zero(&mut self, ty: Type, span: Span) -> NodeId {
        self.deal_all(ty, Supply::default(), span)
    }

    /// The value of an initializer as a `ty`.
    fn item_value(&mut self, ty: Type, initializer: Initializer, span: Span) -> NodeId {
        match initializer {
            _ if ty.is_error() => self.unit.add_error(span),

            Initializer::Value(node) => self.coerce(node, ty),
            Initializer::List(items, span) => self.list_value(ty, items, span),
        }
    }

    fn list_value(&mut self, ty: Type, items: Vec<Initializer>, span: Span) -> NodeId {
        let mut values = Vec::new();
        let counts: Vec<u32> = items.iter().map(|item| self.gather(item, &mut values)).collect();
        let given = counts.iter().fold(0u32, |sum, &count| sum.saturating_add(count));
        if self.any_faulty(&values) {
            return self.unit.add_error(span);
        }
        // A list that is too short or too long for its type goes member by member.
        let is_by_member = !ty.is_numeric()
            && self.surplus_of(ty) == 0
            && items.len() <= self.part_count(ty) as usize
            && (0..).zip(&items).all(|(index, item)| match item {
                Initializer::List(..) => given != self.count(ty),
                Initializer::Value(node) => {
                    let part = self.part_type(ty, index);
                    let is_complete = items.len() == self.part_count(ty) as usize && given != self.count(ty);
                    self.converts(self.ty(*node), part) && (is_complete || counts[index as usize] == self.count(part))
                }
            });
        if is_by_member && self.weight(ty) <= MAX_COMPONENTS.max(given.saturating_mul(4)) {
            let (mut items, count) = (items.into_iter(), self.part_count(ty));
            let part = |index| match (items.next(), self.part_type(ty, index)) {
                (Some(item), part) => self.item_value(part, item, span),
                (None, part) => self.zero(part, span),
            };
            let mut parts: Vec<NodeId> = (0..count).map(part).collect();
            return self.assemble(ty, &mut parts, span);
        }
        if given > self.count(ty) && self.is_plain_data(ty) && !self.rules.counts_components {
            return faulty!(
                self,
                BAD_CONSTRUCTOR,
                span,
                "this list has {given} components, but its type has only {}",
                self.count(ty)
            );
        }
        values.reverse();
        self.deal_all(ty, Supply { values, ..Supply::default() }, span)
    }

    /// Adds the values of an initializer to `values`, and counts their components.
    fn gather(&self, item: &Initializer, values: &mut Vec<NodeId>) -> u32 {
        match item {
            Initializer::Value(node) => {
                values.push(*node);
                self.count(self.ty(*node))
            }
            Initializer::List(items, _) => {
                items.iter().fold(0, |sum, item| sum.saturating_add(self.gather(item, values)))
            }
        }
    }

    fn deal_all(&mut self, ty: Type, mut supply: Supply, span: Span) -> NodeId {
        let is_sized = !self.unit.types.contents(ty).intersects(Contents::SPECIALIZED_ARRAY)
            && self.unit.types.sizes(ty).all(|size| size.value().is_some());
        if !is_sized {
            return faulty!(self, BAD_CONSTRUCTOR, span, "this type has no fixed size to fill");
        }
        if self.weight(ty) > MAX_COMPONENTS.max(16 * supply.values.len() as u32) {
            return faulty!(self, TOO_DEEP, span, "this makes more than the limit of {MAX_COMPONENTS} components");
        }
        let value = self.deal(ty, &mut supply, span);
        match *supply.steps {
            [only] => self.unit.comma(only, value, span),
            _ => self.after(supply.steps, value),
        }
    }

    fn deal(&mut self, ty: Type, supply: &mut Supply, span: Span) -> NodeId {
        if let Some(&next) = supply.values.last()
            && (self.unit.types.same(self.ty(next), ty) || self.ty(next).same_shape(ty))
        {
            supply.values.pop();
            return self.coerce(next, ty);
        }
        if ty.is_numeric() {
            return self.deal_numeric(ty, supply, span);
        }
        if self.is_handle(ty) {
            return self.deal_handle(ty, supply, span);
        }
        // Opening a structure first keeps its members whole.
        if supply
            .values
            .last()
            .is_some_and(|&next| self.count(self.ty(next)) > self.count(ty) && !self.ty(next).is_numeric())
            && self.split_next(supply)
        {
            return self.deal(ty, supply, span);
        }
        let mut parts: Vec<NodeId> = (0..self.part_count(ty)).map(|it| self.deal_part(ty, it, supply, span)).collect();
        self.assemble(ty, &mut parts, span)
    }

    fn deal_handle(&mut self, ty: Type, supply: &mut Supply, span: Span) -> NodeId {
        while self.split_next(supply) {}
        match supply.values.pop() {
            Some(next) if self.is_handle_value(next) => self.coerce(next, ty),
            None if self.rules.has_references => self.operation(Op::Undefined, &[], ty, span),
            _ => faulty!(self, BAD_CONSTRUCTOR, span, "these values lack a resource that their type needs"),
        }
    }

    fn deal_part(&mut self, whole: Type, index: u32, supply: &mut Supply, span: Span) -> NodeId {
        let ty = self.part_type(whole, index);
        match self.bit_fields_in(whole, index) {
            Some(fields) => self.join_bit_fields(ty, fields, span, |this, ty| this.deal(ty, supply, span)),
            None => self.deal(ty, supply, span),
        }
    }

    fn deal_numeric(&mut self, ty: Type, supply: &mut Supply, span: Span) -> NodeId {
        let (mut parts, mut wanted) = (Nodes::new(), size(ty));
        while wanted > 0 {
            let next = match (supply.values.last(), supply.filler) {
                (None, Some(filler)) => self.again(filler),
                (None, None) => {
                    self.number(0.0, Type::scalar(ty.component().unwrap_or(glasswing_tree::Scalar::Int)), span)
                }
                (Some(&next), _) => {
                    let given = self.ty(next);
                    if given.is_numeric()
                        && size(given) <= wanted
                        && (!given.is_matrix() || given.same_shape(ty) || !ty.is_matrix())
                    {
                        supply.values.pop();
                        next
                    } else if self.split_next(supply) {
                        continue;
                    } else {
                        return faulty!(self, BAD_CONSTRUCTOR, span, "a resource stands where a number is needed");
                    }
                }
            };
            wanted -= size(self.ty(next));
            parts.push(next);
        }
        match *parts {
            [only] => self.coerce(only, ty),
            _ => self.assemble(ty, &mut parts, span),
        }
    }

    /// Replaces the next value by its parts, if it has any.
    fn split_next(&mut self, supply: &mut Supply) -> bool {
        let Some(next) = supply.values.pop_if(|next| !self.ty(*next).is_scalar() && !self.is_handle_value(*next))
        else {
            return false;
        };
        let next = self.repeatable("@parts", next, &mut supply.steps);
        for index in (0..self.part_count(self.ty(next)).min(MAX_COMPONENTS)).rev() {
            for index in self.bit_fields_in(self.ty(next), index).unwrap_or(index..index + 1).rev() {
                supply.values.push(self.part_again(next, index));
            }
        }
        true
    }

    /// A scalar, vector or matrix from components that need no conversion, never folded.
    pub fn plain_construct(&mut self, ty: Type, parts: &[NodeId]) -> NodeId {
        let (arguments, span) = (self.unit.add_list(parts), self.span(parts[0]));
        self.unit.add(NodeKind::Operation { op: Op::Construct, arguments }, ty, Qualifiers::TEMPORARY, span)
    }
}
