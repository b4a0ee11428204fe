//! Picks the overload that a call means.

use glasswing_lang::{Dialect, Extension};
use glasswing_tree::{Scalar, Storage, Type, Unit, has_explicit_types};
use smallvec::SmallVec;

/// How an argument reaches its parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Exact,
    Converted { from: Scalar, to: Scalar },
}

pub type Fits = SmallVec<[Fit; 8]>;

pub enum Choice {
    None,
    One(usize),
    /// The indices of those that fit.
    Ambiguous(Vec<usize>),
}

/// How a version of the language compares the overloads that need conversions.
#[derive(Clone, Copy, PartialEq)]
enum Rules {
    /// Any two are equally good.
    Unranked,
    /// GLSL 4.00: to `double` from `float` is best, and to `float` beats to `double`.
    Ranked,
    /// `GL_EXT_shader_explicit_arithmetic_types`: a promotion beats any other conversion.
    Promotions,
    /// `GL_NV_gpu_shader5`: a wider type of the same kind is best, and the narrowest of those.
    SameKind,
}

impl Rules {
    fn of(dialect: &Dialect) -> Rules {
        use Extension::{ARB_gpu_shader_fp64, ARB_gpu_shader5};
        match dialect.version {
            _ if dialect.has(Extension::NV_gpu_shader5) => Rules::SameKind,
            _ if has_explicit_types(dialect) => Rules::Promotions,
            _ if dialect.is_es() => Rules::Unranked,
            ..400 if !dialect.has_any(&[ARB_gpu_shader_fp64, ARB_gpu_shader5]) => Rules::Unranked,
            _ => Rules::Ranked,
        }
    }

    fn prefers(self, a: Fit, b: Fit) -> bool {
        use Scalar::*;
        let (Fit::Converted { from, to }, Fit::Converted { to: other, .. }) = (a, b) else {
            return a == Fit::Exact && b != Fit::Exact;
        };
        let promotes = |to| matches!((from, to), (Int8 | Uint8 | Int16 | Uint16, Int) | (Float16 | Float, Double));
        match self {
            Rules::Unranked => false,
            Rules::SameKind => {
                let cost = |to: Scalar| (to.class() != from.class(), to.bits() < 32, to.bits());
                cost(to) < cost(other)
            }
            Rules::Ranked if from == Float => to == Double && other != Double,
            Rules::Ranked => to == Float && other == Double,
            Rules::Promotions => promotes(to) && !promotes(other),
        }
    }
}

/// How an argument fits a parameter, if it does. What a function writes must convert back.
pub fn fit(unit: &Unit, argument: Type, parameter: Type, storage: Storage) -> Option<Fit> {
    if unit.types.same(argument, parameter) {
        return Some(Fit::Exact);
    }
    let goes_in = storage == Storage::ParameterOut || unit.is_convertible(argument, parameter);
    let comes_out = !storage.is_written_parameter() || unit.is_convertible(parameter, argument);
    if !goes_in || !comes_out {
        return None;
    }
    Some(Fit::Converted { from: unit.types.scalar_of(argument)?, to: unit.types.scalar_of(parameter)? })
}

/// Some built-in functions take an offset of 32 or of 64 bits. An `int` means the first.
fn is_narrower(a: Fit, b: Fit) -> bool {
    matches!((a, b), (Fit::Converted { to: Scalar::Uint, .. }, Fit::Converted { to: Scalar::Uint64, .. }))
}

/// Who declared the functions to choose among.
#[derive(Clone, Copy, PartialEq)]
pub enum Candidates {
    Own,
    BuiltIn,
}

/// `fits` tells how the arguments fit each of `count` candidates.
pub fn choose(dialect: &Dialect, candidates: Candidates, count: usize, fits: impl Fn(usize) -> Option<Fits>) -> Choice {
    let viable: SmallVec<[_; 8]> = (0..count).filter_map(|index| Some((index, fits(index)?))).collect();
    if let Some(exact) = viable.iter().find(|(_, fits)| fits.iter().all(|&fit| fit == Fit::Exact)) {
        return Choice::One(exact.0);
    }
    let rules = Rules::of(dialect);
    let are_built_in = candidates == Candidates::BuiltIn;
    let wins_somewhere =
        |a: &Fits, b: &Fits| a.iter().zip(b).any(|(&a, &b)| rules.prefers(a, b) || (are_built_in && is_narrower(a, b)));
    let beats = |a: &Fits, b: &Fits| rules != Rules::Unranked && wins_somewhere(a, b) && !wins_somewhere(b, a);
    let Some(best) = viable.iter().reduce(|best, next| if beats(&next.1, &best.1) { next } else { best }) else {
        return Choice::None;
    };
    if viable.iter().all(|other| other.0 == best.0 || beats(&best.1, &other.1)) {
        Choice::One(best.0)
    } else {
        Choice::Ambiguous(viable.iter().map(|candidate| candidate.0).collect())
    }
}
