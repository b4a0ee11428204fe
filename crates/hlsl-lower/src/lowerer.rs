//! The state that all parts of lowering share, and the order of the work.

use glasswing_base::{Diagnostics, Name, Span};
use glasswing_hlsl_check::{Item, Program, Rules};
use glasswing_lang::Stage;
use glasswing_tree::{FunctionId, MAX_SIZE, ModeFlags, NodeId, Type, Unit, VariableId};
use rustc_hash::FxHashSet;

use crate::declare::{Bindings, Functions, Resources, Variables};
use crate::entry::Entry;
use crate::expression::BitFields;
use crate::types::Types;
use crate::{BufferLayout, Job, Options, Roots};

/// The longest name that members and elements may add up to.
const MAX_PATH: usize = 8192;

/// How deep the tree of an expression may grow, with the globals that it is the first to use.
const MAX_DEPTH: u32 = 2 * glasswing_tree::MAX_NESTING;

pub struct Lowerer<'a> {
    pub program: &'a Program,
    pub rules: &'a Rules,
    pub options: &'a Options,
    pub bindings: &'a mut Bindings,
    pub unit: &'a mut Unit,
    pub diagnostics: &'a mut Diagnostics,
    pub types: Types,
    pub variables: Variables,
    pub functions: Functions,
    pub resources: Resources,
    pub entry: Entry,
    pub bit_fields: BitFields,
    pub flow: Flow,

    /// Some declaration has a `min` type, so operations need precisions.
    pub has_minimum_precision: bool,
    pub depth: u32,
    /// A limit was passed, so nothing more is lowered.
    pub has_given_up: bool,
}

/// The function that is being lowered.
#[derive(Default)]
pub struct Flow {
    pub function: Option<FunctionId>,
    /// The object of a method.
    pub this: Option<VariableId>,
    /// The matrix swizzles that cross rows.
    pub scattered: FxHashSet<NodeId>,
}

impl<'a> Lowerer<'a> {
    pub fn new(job: Job<'a>, unit: &'a mut Unit, diagnostics: &'a mut Diagnostics) -> Self {
        let (Job { program, rules, options, bindings }, flags) = (job, &mut unit.modes.flags);
        flags.set(ModeFlags::ORIGIN_UPPER_LEFT, unit.dialect.stage == Stage::Fragment);
        flags.set(ModeFlags::HLSL_2021, rules.short_circuits);
        flags.set(ModeFlags::TRUNCATED_REMAINDER, rules.truncates_remainders);
        flags.set(ModeFlags::ORDERED_ARGUMENTS, rules.orders_evaluation);
        flags.set(ModeFlags::HLSL_OFFSETS, !rules.has_dxc_layouts);
        flags.set(ModeFlags::DXC_LAYOUTS, rules.has_dxc_layouts);
        flags.set(ModeFlags::TIGHT_REGISTERS, rules.has_dxc_layouts && options.buffer_layout == BufferLayout::Dx);
        flags.set(ModeFlags::PRECISE_ACROSS_CALLS, rules.has_dxc_instructions);
        flags.set(ModeFlags::NAN_AWARE_MINMAX, rules.has_dxc_instructions && !options.finite_math_only);
        flags.set(ModeFlags::VULKAN_MEMORY_MODEL, options.vulkan_memory_model);
        Lowerer {
            program,
            rules,
            options,
            bindings,
            unit,
            diagnostics,
            types: Types::default(),
            variables: Variables::default(),
            functions: Functions::default(),
            resources: Resources::default(),
            entry: Entry::default(),
            bit_fields: BitFields::default(),
            flow: Flow::default(),

            has_minimum_precision: false,
            depth: 0,
            has_given_up: false,
        }
    }

    pub fn lower(mut self, roots: &Roots) {
        match roots {
            Roots::Nothing => {}
            Roots::EntryPoint(function, _) => self.entry.source = Some(*function),
            Roots::Exports(functions) => functions.iter().for_each(|&function| self.export(function)),
        }
        if self.rules.lowers_only_reached {
            self.lower_reached();
        } else {
            self.lower_all();
        }
        self.finish_entry_point();
        self.finish_resources();
        if self.program.has_precise && !self.diagnostics.has_errors() {
            self.unit.propagate_precise();
        }
    }

    /// Every item, in the order of the source.
    fn lower_all(&mut self) {
        for item in &self.program.items {
            match item {
                _ if self.has_given_up => return,
                Item::Variables(variables) => self.declare_globals(variables),
                Item::Buffer(buffer) => self.declare_buffer(*buffer),
                Item::Function(function) => self.define_function(*function),
            }
        }
    }

    /// The roots, and whatever they use. A global is declared where it is first used.
    fn lower_reached(&mut self) {
        for item in &self.program.items {
            match item {
                Item::Variables(variables) => {
                    variables.iter().for_each(|&variable| self.declare_if_always_needed(variable))
                }
                Item::Buffer(buffer) if self.options.declares_unused_resources => self.declare_buffer(*buffer),
                _ => {}
            }
        }
        self.request_entry_point();
        self.define_requested();
    }

    pub fn stage(&self) -> Stage {
        self.unit.dialect.stage
    }

    /// Whether the module is SPIR-V 1.`minor` or later.
    pub fn at_least(&self, minor: u8) -> bool {
        self.unit.dialect.target.is_none_or(|target| target.spirv.0 >= minor)
    }

    /// Whether `-fspv-extension` names this extension itself.
    pub fn names_extension(&self, name: &str) -> bool {
        self.options.allowed_extensions.iter().any(|allowed| allowed == name)
    }

    /// Whether the module may use this extension.
    pub fn allows_extension(&self, name: &str) -> bool {
        self.options.allowed_extensions.is_empty()
            || self.names_extension(name)
            || (name.starts_with("SPV_KHR_") && self.names_extension("KHR"))
    }

    pub fn text(&self, name: Name) -> &str {
        &self.unit.names[name]
    }

    pub fn intern(&mut self, text: &str) -> Name {
        self.unit.names.intern(text)
    }

    /// Two names with `separator` between them.
    pub fn join(&mut self, first: Name, separator: &str, second: Name, span: Span) -> Name {
        let text = [self.text(first), separator, self.text(second)].concat();
        self.unit.charge(text.len() / 64);
        if text.len() > MAX_PATH {
            self.give_up(span, &format!("a name with all that encloses it passes the limit of {MAX_PATH} bytes"));
            return second;
        }
        self.intern(&text)
    }

    /// Reports that a limit was passed, and ends the lowering.
    #[cold]
    pub fn give_up(&mut self, span: Span, message: &str) {
        if !std::mem::replace(&mut self.has_given_up, true) {
            error!(self, TOO_DEEP, span, "{message}");
        }
    }

    /// Whether the unit and the depth of the tree are still within their limits.
    #[inline]
    pub fn is_within_limits(&mut self, span: Span) -> bool {
        if self.unit.is_too_large() {
            self.give_up(span, &format!("the shader grows past the limit of {MAX_SIZE} operations and values"));
        } else if self.depth > MAX_DEPTH {
            self.give_up(span, &format!("this nests deeper than the limit of {MAX_DEPTH}"));
        }
        !self.has_given_up && self.diagnostics.error_count() <= glasswing_hlsl_check::MAX_ERRORS
    }

    #[inline]
    pub fn ty(&self, node: NodeId) -> Type {
        self.unit[node].ty
    }

    pub fn any_faulty(&self, nodes: &[NodeId]) -> bool {
        nodes.iter().any(|&node| self.ty(node).is_error())
    }

    /// A type of the checker's, for messages.
    pub fn spell(&self, ty: crate::hlsl::Type) -> String {
        self.program.types.spell(ty, &self.unit.names)
    }
}
