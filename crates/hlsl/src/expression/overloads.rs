//! Overloaded operators. Each is a method or a function whose name is `operator` and its sign.

use glasswing_base::{Name, Span};
use glasswing_preprocess::TokenKind as T;
use glasswing_tree::{NodeId, Op};

use super::Nodes;
use crate::Translator;
use crate::scope::Symbol;
use crate::syntax::Parsed;

/// Each sign, with what it means between operands and before one. HLSL has no references, so none of them assigns.
const OPERATORS: [(T, &str, &[Op]); 21] = [
    (T::Plus, "operator+", &[Op::Add]),
    (T::Minus, "operator-", &[Op::Subtract, Op::Negate]),
    (T::Star, "operator*", &[Op::Multiply]),
    (T::Slash, "operator/", &[Op::Divide]),
    (T::Percent, "operator%", &[Op::Modulo]),
    (T::Ampersand, "operator&", &[Op::BitwiseAnd]),
    (T::Bar, "operator|", &[Op::BitwiseOr]),
    (T::Caret, "operator^", &[Op::BitwiseXor]),
    (T::Tilde, "operator~", &[Op::BitwiseNot]),
    (T::ShiftLeft, "operator<<", &[Op::ShiftLeft]),
    (T::ShiftRight, "operator>>", &[Op::ShiftRight]),
    (T::Bang, "operator!", &[Op::LogicalNot]),
    (T::AndAnd, "operator&&", &[Op::LogicalAnd]),
    (T::OrOr, "operator||", &[Op::LogicalOr]),
    (T::EqualEqual, "operator==", &[Op::Equal]),
    (T::BangEqual, "operator!=", &[Op::NotEqual]),
    (T::Less, "operator<", &[Op::Less]),
    (T::Greater, "operator>", &[Op::Greater]),
    (T::LessEqual, "operator<=", &[Op::LessEqual]),
    (T::GreaterEqual, "operator>=", &[Op::GreaterEqual]),
    (T::LeftBracket, "operator[]", &[Op::IndexIndirect]),
];

const CALL: &str = "operator()";

/// `a::b` of `a::b::Row<c::Cell>`.
fn namespace_of(path: &str) -> &str {
    let plain = path.split('<').next().unwrap_or(path);
    plain.rsplit_once("::").map_or("", |it| it.0)
}

impl Translator<'_> {
    /// Whether the name of an operator begins at `place`. A variable may be called `operator` too.
    pub fn is_operator_at(&self, place: usize) -> bool {
        let kind = |ahead: usize| self.token_at(place + ahead).kind;
        self.is_text_at(place, "operator")
            && match (kind(1), kind(2)) {
                (T::LeftParen, T::RightParen) | (T::LeftBracket, T::RightBracket) => kind(3) == T::LeftParen,
                (first, second) => first != T::LeftParen && second == T::LeftParen,
            }
    }

    /// The name of a function or of an operator, where it is declared.
    pub fn function_name(&mut self) -> Parsed<(Name, Span)> {
        if !self.is_operator_at(self.cursor.at) {
            return self.path();
        }
        let (start, sign) = (self.bump().span, self.bump().kind);
        if matches!(sign, T::LeftParen | T::LeftBracket) {
            self.bump();
        }
        let (known, span) = (OPERATORS.iter().find(|row| row.0 == sign), start.to(self.last_span()));
        let text = known.map(|row| row.1).or((sign == T::LeftParen).then_some(CALL));
        if text.is_none() {
            error!(self, BAD_FUNCTION, span, "this operator cannot be overloaded")
                .note("HLSL overloads no assignment, `++`, `--` or conversion");
        }
        Ok((self.intern(text.unwrap_or("operator")), span))
    }

    /// Calls the shader's own operator, if it has one for such operands.
    pub fn overloaded(&mut self, op: Op, operands: &[NodeId], span: Span) -> Option<NodeId> {
        operands.iter().find(|&&it| self.unit.types.struct_id(self.ty(it)).is_some())?;
        let name = self.unit.names.get(OPERATORS.iter().find(|row| row.2.contains(&op))?.1)?;
        if self.has_method(operands[0], name) {
            return Some(self.call_method(operands[0], name, Nodes::from_slice(&operands[1..]), span));
        }
        let paths = operands.iter().filter_map(|&it| Some(self.struct_path(self.unit.types.struct_id(self.ty(it))?)));
        let homes: Vec<String> = paths.map(|path| namespace_of(self.text(path)).to_owned()).collect();
        // An operator stands in the namespace of an operand's type, or in none.
        let within = |home: &String| self.unit.names.get(&[home, "::", self.text(name)].concat());
        let is_declared = |name: &Name| self.functions.overloads.contains_key(name) || self.templates.has(*name);
        let name = homes.iter().filter_map(within).chain([name]).find(is_declared)?;
        // Within a structure, its own operators would hide these.
        Some(self.outside_structures(|this| this.call(name, Nodes::from_slice(operands), span)))
    }

    /// `name(arguments)`, if `name` is a value with an `operator()`.
    pub fn call_object(&mut self, name: Name, arguments: &[NodeId], span: Span) -> Option<NodeId> {
        let method = self.unit.names.get(CALL)?;
        let symbol = self.lookup(name).filter(|symbol| !matches!(symbol, Symbol::Type(_)))?;
        let object = self.use_symbol(symbol, span);
        self.has_method(object, method).then(|| self.call_method(object, method, Nodes::from_slice(arguments), span))
    }

    fn has_method(&self, object: NodeId, name: Name) -> bool {
        !self.methods(self.ty(object), name).is_empty() || self.method_template(self.ty(object), name).is_some()
    }

    fn outside_structures<V>(&mut self, build: impl FnOnce(&mut Self) -> V) -> V {
        let outer = (std::mem::take(&mut self.scopes.prefixes), self.flow.this.take());
        let result = build(self);
        (self.scopes.prefixes, self.flow.this) = outer;
        result
    }
}
