//! The intrinsic functions, and the methods of built-in types.

mod signature;
mod special;
pub mod table;

use glasswing_base::Span;
use glasswing_hlsl_syntax::Identifier;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::signature::{Fit, Generics, Passing};
use self::table::Row;
use crate::checker::{Checked, Checker, Failed};
use crate::{
    Argument, Class, ExpressionId, ExpressionKind, Expressions, IntrinsicCall, Object, Scalar, Type, TypeKind,
};

/// The name as the table has it, if there is such a function.
pub fn function_name(text: &str) -> Option<&'static str> {
    table::function(text).map(|row| row.name)
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    table::FUNCTION_NAMES.iter().copied()
}

/// Whether a function or a method of this name may have types between `<` and `>`.
pub fn takes_types(text: &str) -> bool {
    matches!(
        text,
        "Load" | "Store" | "RawBufferLoad" | "RawBufferStore" | "static_pointer_cast" | "reinterpret_pointer_cast"
    )
}

/// A call of an intrinsic function with numbers alone. Nothing else decides which signature it takes.
#[derive(PartialEq, Eq, Hash)]
struct NumericCall {
    name: &'static str,
    arguments: SmallVec<[Type; 4]>,
}

/// Shaders make the same few calls again and again, and a signature is text that takes time to read.
#[derive(Default)]
pub struct KnownFits(FxHashMap<NumericCall, Option<Fit>>);

impl Checker<'_> {
    /// The cheapest signature of a row that takes the arguments.
    fn fit_row(
        &self,
        row: Row,
        object: Option<Object>,
        explicit: Option<&[Argument]>,
        arguments: &[ExpressionId],
    ) -> Option<Fit> {
        let explicit = match explicit {
            None | Some([]) => None,
            Some(&[Argument::Type(qualified)]) if row.signatures.contains('X') => Some(qualified.ty),
            Some(_) => return None,
        };
        let fit = |signature: &'static str| {
            self.fit_signature(row.name, signature.trim(), Generics::new(object, explicit), arguments)
        };
        row.signatures.split('|').filter_map(fit).min_by_key(|fit| fit.cost)
    }

    pub fn fit_function(
        &mut self,
        name: &'static str,
        explicit: Option<&[Argument]>,
        arguments: &[ExpressionId],
    ) -> Option<Fit> {
        let call = NumericCall { name, arguments: arguments.iter().map(|&argument| self.ty(argument)).collect() };
        let is_numeric = explicit.is_none() && call.arguments.iter().all(|ty| ty.is_numeric());
        if is_numeric && let Some(known) = self.known_fits.0.get(&call) {
            return known.clone();
        }
        let own = (!self.rules.has_exact_signatures)
            .then(|| table::glslang_function(name, self.rules.signs_are_ints))
            .flatten();
        let row = own.or_else(|| table::function(name))?;
        if row.signatures.is_empty() {
            return self.fit_special(row.name, explicit.unwrap_or_default(), arguments);
        }
        let fit = self.fit_row(row, None, explicit, arguments);
        if is_numeric {
            self.known_fits.0.insert(call, fit.clone());
        }
        fit
    }

    pub fn built_in_method(
        &mut self,
        (object, resource): (ExpressionId, Object),
        name: Identifier,
        explicit: Option<&[Argument]>,
        arguments: Expressions,
    ) -> Checked<ExpressionId> {
        let Some(row) = table::method(resource.class, self.text(name.name), self.rules.has_exact_signatures) else {
            return fail!(
                self,
                NO_MEMBER,
                name.span,
                "`{}` has no method `{}`",
                self.spell(self.ty(object)),
                self.text(name.name)
            );
        };
        // glslang's `Store` takes a `uint`, where DXC's keeps the bits of any value.
        let stores_word = row.name == "Store"
            && !self.rules.has_references
            && arguments.last().is_some_and(|&value| self.ty(value).is_numeric());
        let word = [Argument::Type(Type::UINT.into())];
        let fit = match resource.class {
            Class::Texture(texture) if row.name == "GetDimensions" => {
                self.fit_dimensions(row.name, texture, &arguments)
            }
            _ => self.fit_row(row, Some(resource), explicit.or(stores_word.then_some(&word[..])), &arguments),
        };
        let Some(fit) = fit else {
            return fail!(self, NO_OVERLOAD, name.span, "no `{}` takes `({})`", row.name, self.spell_all(&arguments));
        };
        self.program.uses_counters |= resource.class.has_counter() && !matches!(row.name, "Load" | "GetDimensions");
        if resource.class == Class::RayQuery {
            self.note_write(object);
        }
        self.call_intrinsic(fit, Some(object), arguments, name.span)
    }

    pub fn call_intrinsic(
        &mut self,
        fit: Fit,
        object: Option<ExpressionId>,
        mut arguments: Expressions,
        span: Span,
    ) -> Checked<ExpressionId> {
        let (name, mut result) = (fit.name, fit.result);
        if name == "select" {
            arguments =
                Expressions::from_slice(&self.choice_operands([arguments[0], arguments[1], arguments[2]], span)?);
            result = self.ty(arguments[1]);
        }
        let mut writes = false;
        for (argument, passing) in arguments.iter_mut().zip(fit.arguments) {
            writes |= matches!(passing, Passing::Out | Passing::Memory);
            *argument = self.pass_to_intrinsic(name, *argument, passing)?;
        }
        if result != Type::VOID {
            self.require_value_type(result, span)?;
        }
        self.check_intrinsic(name, &arguments, result, span)?;
        let arguments = self.program.add_list(&arguments);
        let call = self.program.intrinsic_calls.push(IntrinsicCall { name, object, arguments });
        let call = self.add(ExpressionKind::Intrinsic(call), result, span);
        let advances = matches!(name, "IncrementCounter" | "DecrementCounter" | "Consume" | "Proceed" | "ReportHit");
        self.program.expressions[call].has_effects |= writes || advances || result == Type::VOID;
        Ok(if result.is_scalar() && result.component().is_some_and(Scalar::is_literal) {
            self.fold_literal(call)
        } else {
            call
        })
    }

    fn pass_to_intrinsic(&mut self, name: &str, argument: ExpressionId, passing: Passing) -> Checked<ExpressionId> {
        let given = self.ty(argument);
        match (passing, self.types().class(given)) {
            (Passing::Value(ty), _) if given.is_numeric() && ty.is_numeric() => {
                if name == "CheckAccessFullyMapped" && given.shape().count() > 1 {
                    return fail!(self, NO_OVERLOAD, self.span(argument), "a status is one `uint`");
                }
                if name == "mul" && ty.shape() != given.shape() {
                    warning!(
                        self,
                        TRUNCATED,
                        self.span(argument),
                        "`mul` cuts this `{}` to `{}`",
                        self.spell(given),
                        self.spell(ty)
                    );
                }
                Ok(self.converted(argument, ty))
            }
            (Passing::Value(ty), _) => self.coerce(argument, ty),
            (Passing::AsItIs, Some(heap @ (Class::HeapSampler | Class::HeapResource))) => {
                let sampler = if name.contains("Cmp") { Class::ComparisonSampler } else { Class::Sampler };
                let ty = self
                    .program
                    .types
                    .object_type(if heap == Class::HeapSampler { sampler } else { Class::AccelerationStructure }, &[]);
                self.coerce(argument, ty)
            }
            (Passing::AsItIs, _) if name == "select" => Ok(argument),
            (Passing::AsItIs, _) => {
                let value = self.contents(argument);
                Ok(self.converted(value, self.concrete_type(self.ty(value))))
            }
            // glslang lets an atomic operation write a read-only buffer.
            (Passing::Memory, _) if !self.rules.refuses_meaningless && self.program.is_behind_reference(argument) => {
                Ok(argument)
            }
            (Passing::Out | Passing::Memory, _) => self.require_writable(argument).map(|()| argument),
        }
    }

    /// The rules that no signature states.
    fn check_intrinsic(&mut self, name: &str, arguments: &[ExpressionId], result: Type, span: Span) -> Checked<()> {
        let first = arguments.first().map_or(Type::VOID, |&first| self.ty(first));
        let is_data = |ty| {
            !self.types().holds_resources(ty)
                && !matches!(self.types().kind(ty), TypeKind::Array(_, crate::Length::Open))
        };
        let problem = match name {
            "Load" | "vk::RawBufferLoad" if !is_data(result) => "reads only numbers",
            "Store" | "vk::RawBufferStore" if !is_data(self.ty(arguments[1])) => "writes only numbers",
            "SampleCmp" | "SampleCmpBias" | "SampleCmpLevel" | "SampleCmpLevelZero" | "SampleCmpGrad" | "GatherCmp"
            | "GatherCmpRed"
                if self.types().class(first) != Some(Class::ComparisonSampler) =>
            {
                error!(self, MISMATCHED_TYPES, span, "a comparison needs a `SamplerComparisonState`");
                return Err(Failed);
            }
            "asfloat" | "asint" | "asuint"
                if self.rules.has_exact_signatures
                    && arguments.len() == 1
                    && first.component().is_some_and(|it| it.bits() != 32) =>
            {
                "takes components of 32 bits"
            }
            "vk::RawBufferLoad" | "vk::RawBufferStore" => {
                let alignment = arguments.get(1 + usize::from(result == Type::VOID));
                let is_power = |&stated: &ExpressionId| {
                    self.scalar_value(stated).is_some_and(|value| (value.as_int() as u32).is_power_of_two())
                };
                if alignment.is_none_or(is_power) {
                    return Ok(());
                } else {
                    "takes an alignment that is a constant power of two"
                }
            }
            _ => return Ok(()),
        };
        fail!(self, NO_OVERLOAD, span, "`{name}` {problem}")
    }
}
