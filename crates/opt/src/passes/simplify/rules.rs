//! The algebraic rewrites, one a line.
//!
//! `X`, `Y` and `Z` stand for any value, and `A` and `B` for any constant. `Zero`, `One` and `Ones` (all bits set)
//! fit scalars and vectors; `Zero` is false and `One` is true. `=>` always gives the same bits. `~>` may not, for
//! NaN, infinity, a zero's sign or in the last place, so `precise` and `invariant` turn it off.
//!
//! A commutative operation has its constant second before it is matched. On the right, an operation inside another
//! must fold to a constant, so that no rule makes code larger. Rules that start alike must stand together.

use glasswing_spirv::{Glsl, Op};

/// A core or a `GLSL.std.450` operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Core(Op),
    Glsl(Glsl),
}

/// A node of a pattern. An operation is followed by as many operands as it says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Term {
    Apply(Code, u8),
    X,
    Y,
    Z,
    A,
    B,
    Zero,
    One,
    Ones,
}

/// A tree in prefix order, held flat so that the table needs no relocation at start-up.
#[derive(Clone, Copy)]
pub struct Pattern {
    pub terms: [Term; 7],
    len: usize,
    /// The first term of each operand, which rules out most instructions at a glance.
    pub heads: [Term; 3],
}

impl Pattern {
    const fn new(first: Term, operands: &[Self]) -> Self {
        let mut pattern = Self { terms: [first; 7], len: 1, heads: [Term::X; 3] };
        let mut operand = 0;
        while operand < operands.len() {
            pattern.heads[operand] = operands[operand].terms[0];
            let mut at = 0;
            while at < operands[operand].len {
                pattern.terms[pattern.len] = operands[operand].terms[at];
                (pattern.len, at) = (pattern.len + 1, at + 1);
            }
            operand += 1;
        }
        pattern
    }

    const fn apply(code: Code, operands: &[Self]) -> Self {
        Self::new(Term::Apply(code, operands.len() as u8), operands)
    }
}

pub struct Rule {
    pub from: Pattern,
    pub to: Pattern,
    pub is_exact: bool,
}

macro_rules! pattern {
    ((glsl $op:ident $($operand:tt)*)) => { Pattern::apply(Code::Glsl(Glsl::$op), &[$(pattern!($operand)),*]) };
    (($op:ident $($operand:tt)*)) => { Pattern::apply(Code::Core(Op::$op), &[$(pattern!($operand)),*]) };
    ($leaf:ident) => { Pattern::new(Term::$leaf, &[]) };
}

macro_rules! rules {
    ($($from:tt $(=> $exact:tt)? $(~> $inexact:tt)?;)*) => {
        [$(Rule {
            from: pattern!($from),
            $(to: pattern!($exact), is_exact: true)?
            $(to: pattern!($inexact), is_exact: false)?
        }),*]
    };
}

const RULES: &[Rule] = &rules! {
    (IAdd X Zero) => X;
    (IAdd (IAdd X A) B) => (IAdd X (IAdd A B));
    (IAdd (ISub X A) B) => (IAdd X (ISub B A));
    (IAdd (ISub A X) B) => (ISub (IAdd A B) X);
    (IAdd (ISub X Y) Y) => X;
    (IAdd (IMul X A) (IMul X B)) => (IMul X (IAdd A B));
    (IAdd X (SNegate Y)) => (ISub X Y);
    (IAdd (SNegate X) Y) => (ISub Y X);
    (ISub X Zero) => X;
    (ISub X X) => Zero;
    (ISub (IAdd X Y) Y) => X;
    (ISub (IAdd X Y) X) => Y;
    (ISub (IAdd X A) B) => (IAdd X (ISub A B));
    (ISub (ISub X A) B) => (ISub X (IAdd A B));
    (ISub (ISub A X) B) => (ISub (ISub A B) X);
    (ISub A (IAdd X B)) => (ISub (ISub A B) X);
    (ISub X (SNegate Y)) => (IAdd X Y);
    (IMul X Zero) => Zero;
    (IMul X One) => X;
    (IMul (IMul X A) B) => (IMul X (IMul A B));
    (IMul (SNegate X) A) => (IMul X (SNegate A));
    (SNegate (SNegate X)) => X;
    (SNegate (ISub X Y)) => (ISub Y X);
    (SNegate (IMul X A)) => (IMul X (SNegate A));
    (UDiv X One) => X;
    (SDiv X One) => X;
    (UMod X One) => Zero;
    (SMod X One) => Zero;
    (SRem X One) => Zero;

    (BitwiseAnd X Zero) => Zero;
    (BitwiseAnd X Ones) => X;
    (BitwiseAnd X X) => X;
    (BitwiseAnd (BitwiseAnd X A) B) => (BitwiseAnd X (BitwiseAnd A B));
    (BitwiseAnd (Select X One Zero) One) => (Select X One Zero);
    (BitwiseOr X Zero) => X;
    (BitwiseOr X Ones) => Ones;
    (BitwiseOr X X) => X;
    (BitwiseOr (BitwiseOr X A) B) => (BitwiseOr X (BitwiseOr A B));
    (BitwiseXor X Zero) => X;
    (BitwiseXor X X) => Zero;
    (BitwiseXor (BitwiseXor X A) B) => (BitwiseXor X (BitwiseXor A B));
    (Not (Not X)) => X;
    (ShiftLeftLogical X Zero) => X;
    (ShiftLeftLogical Zero X) => Zero;
    (ShiftRightLogical X Zero) => X;
    (ShiftRightLogical Zero X) => Zero;
    (ShiftRightLogical (ShiftLeftLogical X A) A) => (BitwiseAnd X (ShiftRightLogical Ones A));
    (ShiftRightArithmetic X Zero) => X;
    (ShiftRightArithmetic Zero X) => Zero;
    (Bitcast X) => X;
    (Bitcast (Bitcast X)) => X;

    (IEqual X X) => One;
    (IEqual (Select X One Zero) Zero) => (LogicalNot X);
    (IEqual (Select X One Zero) One) => X;
    (INotEqual X X) => Zero;
    (INotEqual (Select X One Zero) Zero) => X;
    (ULessThan X X) => Zero;
    (ULessThan X Zero) => Zero;
    (SLessThan X X) => Zero;
    (UGreaterThan X X) => Zero;
    (SGreaterThan X X) => Zero;
    (ULessThanEqual X X) => One;
    (SLessThanEqual X X) => One;
    (UGreaterThanEqual X X) => One;
    (UGreaterThanEqual X Zero) => One;
    (SGreaterThanEqual X X) => One;
    (FUnordNotEqual (Select X One Zero) Zero) => X;
    (FOrdNotEqual (Select X One Zero) Zero) => X;

    (LogicalAnd X One) => X;
    (LogicalAnd X Zero) => Zero;
    (LogicalAnd X X) => X;
    (LogicalOr X One) => One;
    (LogicalOr X Zero) => X;
    (LogicalOr X X) => X;
    (LogicalEqual X One) => X;
    (LogicalEqual X Zero) => (LogicalNot X);
    (LogicalEqual X X) => One;
    (LogicalNotEqual X Zero) => X;
    (LogicalNotEqual X One) => (LogicalNot X);
    (LogicalNotEqual X X) => Zero;
    (LogicalNot (LogicalNot X)) => X;
    (LogicalNot (LogicalEqual X Y)) => (LogicalNotEqual X Y);
    (LogicalNot (LogicalNotEqual X Y)) => (LogicalEqual X Y);
    (LogicalNot (IEqual X Y)) => (INotEqual X Y);
    (LogicalNot (INotEqual X Y)) => (IEqual X Y);
    (LogicalNot (ULessThan X Y)) => (UGreaterThanEqual X Y);
    (LogicalNot (ULessThanEqual X Y)) => (UGreaterThan X Y);
    (LogicalNot (UGreaterThan X Y)) => (ULessThanEqual X Y);
    (LogicalNot (UGreaterThanEqual X Y)) => (ULessThan X Y);
    (LogicalNot (SLessThan X Y)) => (SGreaterThanEqual X Y);
    (LogicalNot (SLessThanEqual X Y)) => (SGreaterThan X Y);
    (LogicalNot (SGreaterThan X Y)) => (SLessThanEqual X Y);
    (LogicalNot (SGreaterThanEqual X Y)) => (SLessThan X Y);

    (Select One X Y) => X;
    (Select Zero X Y) => Y;
    (Select X Y Y) => Y;
    (Select (LogicalNot X) Y Z) => (Select X Z Y);
    (Select X One Zero) => X;
    (Select X Y X) => (LogicalAnd X Y);
    (Select X X Y) => (LogicalOr X Y);

    (FAdd X Zero) ~> X;
    (FAdd X (FNegate Y)) => (FSub X Y);
    (FAdd (FNegate X) Y) => (FSub Y X);
    (FSub X Zero) => X;
    (FSub X (FNegate Y)) => (FAdd X Y);
    (FMul X One) => X;
    (FMul X Zero) ~> Zero;
    (FMul (FNegate X) (FNegate Y)) => (FMul X Y);
    (FMul (FNegate X) A) => (FMul X (FNegate A));
    (FMul (FMul X A) B) ~> (FMul X (FMul A B));
    (FMul (FDiv X A) B) ~> (FMul X (FDiv B A));
    (FMul (FDiv A X) B) ~> (FDiv (FMul A B) X);
    (FDiv X One) => X;
    (FDiv (FNegate X) A) => (FDiv X (FNegate A));
    (FDiv (FMul X A) B) ~> (FMul X (FDiv A B));
    (FDiv (FDiv X A) B) ~> (FDiv X (FMul A B));
    (FNegate (FNegate X)) => X;
    (FNegate (FMul X A)) => (FMul X (FNegate A));
    (FNegate (FSub X Y)) ~> (FSub Y X);
    (VectorTimesScalar X One) => X;
    (VectorTimesScalar X Zero) ~> Zero;
    (VectorTimesScalar Zero X) ~> Zero;
    (MatrixTimesScalar X One) => X;
    (Dot X Zero) ~> Zero;
    (Transpose (Transpose X)) => X;

    (glsl FAbs (FNegate X)) => (glsl FAbs X);
    (glsl FAbs (glsl FAbs X)) => (glsl FAbs X);
    (glsl FMin X X) => X;
    (glsl FMax X X) => X;
    (glsl NMin X X) => X;
    (glsl NMax X X) => X;
    (glsl UMin X X) => X;
    (glsl UMax X X) => X;
    (glsl SMin X X) => X;
    (glsl SMax X X) => X;
    (glsl FClamp (glsl FClamp X A B) A B) => (glsl FClamp X A B);
    (glsl NClamp (glsl NClamp X A B) A B) => (glsl NClamp X A B);
    (glsl FMix X Y Zero) ~> X;
    (glsl FMix X Y One) ~> Y;
    (glsl Pow X One) ~> X;
    (glsl PackDouble2x32 (glsl UnpackDouble2x32 X)) => X;
    (glsl UnpackDouble2x32 (glsl PackDouble2x32 X)) => X;
};

impl Code {
    /// Its place in [`RANGES`], if it has one.
    const fn slot(self) -> usize {
        match self {
            Self::Core(Op(op)) if op < 256 => op as usize,
            Self::Glsl(Glsl(op)) if op < 128 => 256 + op as usize,
            _ => 0,
        }
    }

    pub fn rules(self) -> &'static [Rule] {
        let (start, end) = RANGES[self.slot()];
        &RULES[start.into()..end.into()]
    }

    pub fn is_commutative(self) -> bool {
        matches!(
            self,
            Self::Core(
                Op::IAdd
                    | Op::IMul
                    | Op::FAdd
                    | Op::FMul
                    | Op::Dot
                    | Op::BitwiseAnd
                    | Op::BitwiseOr
                    | Op::BitwiseXor
                    | Op::IEqual
                    | Op::INotEqual
                    | Op::LogicalAnd
                    | Op::LogicalOr
                    | Op::LogicalEqual
                    | Op::LogicalNotEqual
                    | Op::FOrdEqual
                    | Op::FOrdNotEqual
                    | Op::FUnordEqual
                    | Op::FUnordNotEqual
            )
        )
    }
}

/// The rules of each operation.
static RANGES: [(u8, u8); 384] = {
    assert!(RULES.len() < 256);
    let (mut ranges, mut at) = ([(0, 0); 384], 0);
    while at < RULES.len() {
        let Term::Apply(code, _) = RULES[at].from.terms[0] else { panic!("a rule must start with an operation") };
        let (start, end) = ranges[code.slot()];
        assert!(end == 0 || end as usize == at, "rules that start alike must stand together");
        ranges[code.slot()] = (if end == 0 { at as u8 } else { start }, at as u8 + 1);
        at += 1;
    }
    ranges
};
