//! Folds an arithmetic instruction, or applies the first of the [rules](super::rules) that fits it.

use glasswing_spirv::{Id, InstId, Op, Operand, operands};
use smallvec::SmallVec;

use super::rules::{Code, Rule, Term};
use super::{Outcome, Simplifier, fold};
use crate::ir::{Flags, FloatRules, Ir, Operands, Scalar};

type Terms<'a> = std::slice::Iter<'a, Term>;

impl Ir {
    /// The operation that `inst` applies, and its operands.
    #[inline]
    pub fn operation(&self, inst: InstId) -> (Code, &[Operand]) {
        match self.glsl_op(inst) {
            Some(op) => (Code::Glsl(op), self.args_from(inst, 2)),
            None => (Code::Core(self[inst].op), self.operands(inst)),
        }
    }
}

impl Simplifier<'_> {
    pub(super) fn arithmetic(&mut self, inst: InstId) -> Option<Outcome> {
        let (code, operands) = self.ir.operation(inst);
        if operands.iter().all(|operand| self.ir.is_constant(operand.id())) {
            let arguments: SmallVec<[Id; 4]> = operands.iter().map(|operand| operand.id()).collect();
            if let Some(value) = fold(self.ir, code, self.ir[inst].ty, &arguments) {
                return Some(Outcome::Value(value));
            }
        }
        if let &[a, b] = self.ir.operands(inst) {
            // One order for both lets `a + b` and `b + a` share a number.
            let rank = |operand: Operand| (self.ir.is_constant(operand.id()), operand.id());
            if code.is_commutative() && rank(a) > rank(b) {
                self.ir.operands_mut(inst).swap(0, 1);
            }
        }
        self.apply_rules(code, inst).or_else(|| match code {
            Code::Core(Op::FMul) => self.scale_by_scalar(inst),
            Code::Core(Op::Select) => self.select(inst),
            _ => None,
        })
    }

    fn apply_rules(&mut self, code: Code, inst: InstId) -> Option<Outcome> {
        let (ir, rules) = (&*self.ir, code.rules());
        if rules.is_empty() {
            return None;
        }
        // For each operand: its operation, and whether it is a constant.
        let mut heads = [(Code::Core(Op::Nop), false); 3];
        for (head, operand) in heads.iter_mut().zip(ir.operation(inst).1) {
            *head = (ir.operation(ir.def(operand.id())?).0, ir.is_constant(operand.id()));
        }
        let may_fit = |rule: &&Rule| {
            rule.from.heads.iter().zip(heads).all(|(&term, (code, is_constant))| match term {
                Term::Apply(wanted, _) => wanted == code,
                Term::X | Term::Y | Term::Z => true,
                _ => is_constant,
            })
        };
        rules.iter().filter(may_fit).find_map(|rule| self.apply(rule, inst))
    }

    fn apply(&mut self, rule: &Rule, inst: InstId) -> Option<Outcome> {
        let mut matcher = Matcher { ir: self.ir, is_exact: rule.is_exact, bound: [Id::NONE; 5] };
        if !matcher.matches(&mut rule.from.terms.iter(), matcher.ir[inst].result) {
            return None;
        }
        let (ty, mut terms) = (matcher.ir[inst].ty, rule.to.terms.iter());
        let Term::Apply(code, count) = rule.to.terms[0] else {
            // Integer operands may differ from the result in signedness.
            return matcher.build(&mut terms, ty).filter(|&value| self.ir.type_of(value) == ty).map(Outcome::Value);
        };
        terms.next();
        let mut operands: Operands =
            (0..count).map(|_| matcher.build(&mut terms, ty).map(Operand::Id)).collect::<Option<_>>()?;
        match code {
            // One condition may select whole vectors.
            Code::Core(Op::LogicalNot) if self.ir.type_of(operands[0].id()) != ty => None,
            Code::Core(op) => self.change(inst, op, &operands),
            Code::Glsl(op) => {
                operands.insert_from_slice(0, &operands![self.ir.arg(inst, 0), op]);
                self.change(inst, Op::ExtInst, &operands)
            }
        }
    }

    /// The rewrites of a selection that depend on its type or on an undefined value.
    fn select(&mut self, inst: InstId) -> Option<Outcome> {
        let [condition, yes, no] = [0, 1, 2].map(|at| self.ir.arg(inst, at));
        if self.ir.is_undef(yes) || self.ir.is_undef(no) {
            return Some(Outcome::Value(if self.ir.is_undef(yes) { no } else { yes }));
        }
        if self.ir.type_of(condition) != self.ir[inst].ty {
            return None;
        }
        match (self.ir.bits(yes), self.ir.bits(no)) {
            (Some(0), Some(1)) => self.change(inst, Op::LogicalNot, &operands![condition]),
            (Some(1), _) => self.change(inst, Op::LogicalOr, &operands![condition, no]),
            (_, Some(0)) => self.change(inst, Op::LogicalAnd, &operands![condition, yes]),
            _ => None,
        }
    }
}

struct Matcher<'a> {
    ir: &'a mut Ir,
    is_exact: bool,
    /// What `X`, `Y`, `Z`, `A` and `B` stand for.
    bound: [Id; 5],
}

fn variable(term: Term) -> Option<usize> {
    [Term::X, Term::Y, Term::Z, Term::A, Term::B].iter().position(|&variable| variable == term)
}

/// The bits of `Zero`, `One` or `Ones`.
fn literal(term: Term, scalar: Scalar) -> u64 {
    match (term, scalar) {
        (Term::One, Scalar::Float { width: 16 }) => 0x3c00,
        (Term::One, Scalar::Float { width: 32 }) => 1f32.to_bits().into(),
        (Term::One, Scalar::Float { .. }) => 1f64.to_bits(),
        (Term::One, _) => 1,
        (Term::Ones, _) => scalar.mask(),
        _ => 0,
    }
}

impl Matcher<'_> {
    fn matches(&mut self, terms: &mut Terms, value: Id) -> bool {
        let ir = &*self.ir;
        match terms.next().copied() {
            Some(Term::Apply(code, count)) => {
                let Some(inst) = ir.def(value).filter(|&inst| ir.operation(inst).0 == code) else { return false };
                let first = if matches!(code, Code::Glsl(_)) { 2 } else { 0 };
                ir.operation(inst).1.len() == usize::from(count)
                    && self.may_rewrite(value)
                    && (first..first + usize::from(count)).all(|at| self.matches(terms, self.ir.arg(inst, at)))
            }
            Some(term @ (Term::Zero | Term::One | Term::Ones)) => {
                ir.is_constant(value)
                    && (ir.scalar(ir.type_of(value)).zip(ir.lanes(value)))
                        .is_some_and(|(scalar, lanes)| lanes.iter().all(|&lane| lane == literal(term, scalar)))
            }
            Some(Term::A | Term::B) if !ir.is_constant(value) => false,
            term => term.and_then(variable).is_some_and(|at| {
                let earlier = std::mem::replace(&mut self.bound[at], value);
                earlier.is_none() || earlier == value
            }),
        }
    }

    fn may_rewrite(&self, value: Id) -> bool {
        let ir = &*self.ir;
        let is_float = || matches!(ir.scalar(ir.type_of(value)), Some(Scalar::Float { .. }) | None);
        match ir.float_rules {
            _ if ir.has(value, Flags::DECORATED) => false,
            FloatRules::Untouched if is_float() => false,
            // Even an exact rule would move a `precise` operation into one that a driver may fuse.
            _ if ir.has(value, Flags::PRECISE) => !is_float(),
            rules => self.is_exact || rules == FloatRules::Free,
        }
    }

    /// A leaf of the right side, or an inner operation folded to a constant of type `ty`.
    fn build(&mut self, terms: &mut Terms, ty: Id) -> Option<Id> {
        match *terms.next()? {
            Term::Apply(code, count) => {
                let arguments: SmallVec<[Id; 4]> = (0..count).map(|_| self.build(terms, ty)).collect::<Option<_>>()?;
                fold(self.ir, code, ty, &arguments)
            }
            term => match variable(term) {
                Some(at) => Some(self.bound[at]),
                None => self.ir.constant(ty, &[literal(term, self.ir.scalar(ty)?)]),
            },
        }
    }
}
