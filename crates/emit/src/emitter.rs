//! The state of one emission.

use glasswing_base::{Diagnostics, Span};
use glasswing_spirv::{Id, MemoryModel, Module, Version};
use glasswing_tree::{NodeId, Type, Unit, Values, VariableId};
use rustc_hash::FxHashMap;

use crate::builder::{Body, Known};
use crate::debug::Debug;
use crate::expression::Relays;
use crate::functions::{Instances, Returned};
use crate::heap::Heaps;
use crate::odd_matrices::OddMatrix;
use crate::statements::Exits;
use crate::types::TypeTable;
use crate::variables::ComputedConstant;
use crate::{Options, code};

pub(crate) struct Emitter<'a> {
    pub unit: &'a Unit,
    pub options: &'a Options,
    pub diagnostics: &'a mut Diagnostics,
    pub module: Module,
    /// The function being written.
    pub body: Body,
    pub known: Known,
    /// Inside a specialization constant's expression, where operations become `OpSpecConstantOp`.
    pub specializing: bool,
    /// Inside an array's size, where equal expressions give one id, so that equal arrays have one type.
    pub is_sizing: bool,
    /// The id of each variable that was used so far.
    pub variables: Vec<Id>,
    /// The id of each function that has a body in the module.
    pub functions: Vec<Id>,
    /// The specialization constants that SPIR-V cannot express.
    pub computed_constants: FxHashMap<VariableId, ComputedConstant>,
    /// The constant arrays and structures.
    pub aggregates: FxHashMap<(Values, Type), Id>,
    pub instances: Instances,
    pub types: TypeTable,
    pub relays: Relays,
    /// The variables that the entry point lists.
    pub interface: Vec<Id>,
    pub odd_matrices: Vec<OddMatrix>,
    pub global_count: usize,
    pub work_group_sizes: Option<[Id; 3]>,
    pub returned: Returned,
    pub exits: Exits,
    /// The node being emitted.
    pub span: Span,
    /// The initializers of the globals are being emitted.
    pub is_initializing: bool,
    /// All functions have been emitted, so a variable that is declared now has no use.
    pub is_past_code: bool,

    pub debug: Debug,
    pub heaps: Heaps,
    /// A limit on the module's size has been reported.
    pub is_too_large: bool,
    /// The model that loads, stores and decorations are written for.
    pub memory_model: MemoryModel,
    pub has_coherent_decoration: bool,
    /// Some operation has a scope that the shader may have chosen.
    pub has_scopes: bool,
}

impl<'a> Emitter<'a> {
    pub fn new(
        unit: &'a Unit,
        options: &'a Options,
        memory_model: MemoryModel,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let minor = unit.dialect.target.map_or(0, |target| target.spirv.0);
        Emitter {
            unit,
            options,
            diagnostics,
            module: Module::with_capacity(Version::new(1, minor), unit.nodes.len() + 4 * unit.variables.len() + 128),
            body: Body::default(),
            known: Known::default(),
            specializing: false,
            is_sizing: false,
            variables: vec![Id::NONE; unit.variables.len()],
            functions: vec![Id::NONE; unit.functions.len()],
            computed_constants: FxHashMap::default(),
            aggregates: FxHashMap::default(),
            instances: Instances::default(),
            types: TypeTable::default(),
            relays: Relays::default(),
            interface: Vec::new(),
            odd_matrices: Vec::new(),
            global_count: 0,
            work_group_sizes: None,
            returned: Returned::default(),
            exits: Exits::default(),
            span: Span::NONE,
            is_initializing: false,
            is_past_code: false,

            debug: Debug::default(),
            heaps: Heaps::default(),
            is_too_large: false,
            memory_model,
            has_coherent_decoration: false,
            has_scopes: false,
        }
    }

    /// Makes `node` the one that instructions belong to, and gives the span to go back to.
    #[inline]
    pub fn enter(&mut self, node: NodeId) -> Span {
        let (outer, span) = (self.span, self.unit[node].span);
        self.span = if span.is_none() { outer } else { span };
        outer
    }

    /// Whether the module is SPIR-V 1.`minor` or later.
    pub fn at_least(&self, minor: u8) -> bool {
        self.module.version.minor() >= minor
    }

    /// Reports that `what` cannot be written. Emission goes on with the `Id::NONE` returned, and gives no module.
    #[cold]
    pub fn unsupported(&mut self, span: Span, what: &str) -> Id {
        self.diagnostics.error(code::NO_SPIRV_FORM, span, format!("{what} has no form in SPIR-V"));
        Id::NONE
    }
}
