//! The state that all parts of the front end share.

use glasswing_base::{Diagnostics, Name};
use glasswing_lang::Stage;
use glasswing_tree::{FunctionId, ModeFlags, NodeId, Type, Unit, VariableId};

use rustc_hash::FxHashSet;

use crate::declare::{Functions, Resources, Structs};
use crate::entry::Entry;
use crate::expression::BitFields;
use crate::scope::Scopes;
use crate::syntax::{Cursor, Templates};
use crate::{Conventions, Options};

/// The longest name that namespaces, structures and members may add up to.
const MAX_PATH: usize = 8192;

pub struct Translator<'a> {
    pub unit: &'a mut Unit,
    pub options: &'a Options,
    pub diagnostics: &'a mut Diagnostics,
    pub cursor: Cursor,
    pub scopes: Scopes,
    pub structs: Structs,
    pub functions: Functions,
    pub resources: Resources,
    pub entry: Entry,
    pub flow: Flow,
    pub templates: Templates,
    pub bit_fields: BitFields,
    pub has_precise: bool,
}

/// Where in a function the parser is.
#[derive(Default)]
pub struct Flow {
    pub function: Option<FunctionId>,
    /// The object of a method.
    pub this: Option<VariableId>,
    pub has_return: bool,
    pub loops: u32,
    pub switches: u32,
    /// The matrix swizzles that cross rows.
    pub scattered: FxHashSet<NodeId>,
}

impl<'a> Translator<'a> {
    pub fn new(unit: &'a mut Unit, options: &'a Options, diagnostics: &'a mut Diagnostics) -> Self {
        unit.modes.flags.set(ModeFlags::ORIGIN_UPPER_LEFT, unit.dialect.stage == Stage::Fragment);
        unit.modes.flags.set(ModeFlags::HLSL_2021, options.hlsl_2021);
        Translator {
            unit,
            options,
            diagnostics,
            cursor: Cursor::default(),
            scopes: Scopes::default(),
            structs: Structs::default(),
            functions: Functions::default(),
            resources: Resources::default(),
            entry: Entry::default(),
            flow: Flow::default(),
            templates: Templates::default(),
            bit_fields: BitFields::default(),
            has_precise: false,
        }
    }

    /// Does what needs the tokens, and must precede the first declaration.
    pub fn begin(&mut self) {
        self.declare_standard_names();
        if self.follows_dxc() {
            self.choose_dxc_layout();
            self.unit.modes.flags |= ModeFlags::TRUNCATED_REMAINDER;
        }
    }

    /// Does what needs the whole text.
    pub fn finish(&mut self) {
        self.finish_entry_point();
        self.finish_resources();
        if self.follows_dxc() {
            self.assign_dxc_bindings();
        }
        if self.has_precise && !self.diagnostics.has_errors() {
            self.unit.propagate_precise();
        }
    }

    pub fn stage(&self) -> Stage {
        self.unit.dialect.stage
    }

    pub fn follows_dxc(&self) -> bool {
        self.options.conventions == Conventions::Dxc
    }

    /// Whether HLSL's own meaning holds where glslang gives another: in HLSL 2021, and in any version for DXC.
    pub fn is_modern(&self) -> bool {
        self.options.hlsl_2021 || self.follows_dxc()
    }

    pub fn text(&self, name: Name) -> &str {
        &self.unit.names[name]
    }

    pub fn intern(&mut self, text: &str) -> Name {
        self.unit.names.intern(text)
    }

    /// Two names with `separator` between them.
    pub fn join(&mut self, first: Name, separator: &str, second: Name) -> Name {
        let text = [self.text(first), separator, self.text(second)].concat();
        self.unit.charge(text.len() / 64);
        if text.len() > MAX_PATH {
            self.give_up(
                self.last_span(),
                &format!("a name with all that encloses it passes the limit of {MAX_PATH} bytes"),
            );
            return second;
        }
        self.intern(&text)
    }

    #[inline]
    pub fn ty(&self, node: NodeId) -> Type {
        self.unit[node].ty
    }

    pub fn any_faulty(&self, nodes: &[NodeId]) -> bool {
        nodes.iter().any(|&node| self.ty(node).is_error())
    }
}
