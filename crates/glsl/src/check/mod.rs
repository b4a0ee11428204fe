//! The rules of the language. The parser calls one method of [`Checker`] for each construct, which reports what is
//! wrong with it and gives its node or its type.

mod attribute;
mod declaration;
mod expression;
mod intrinsics;
mod overloads;
mod pragma;
mod record;
mod restrictions;
mod scope;
mod statement;

use glasswing_base::{Diagnostics, Name, Span};
use glasswing_builtins::{BuiltinFunction, BuiltinVariable, Catalog, Site};
use glasswing_lang::{Feature, Gate, Limit, Stage};
use glasswing_tree::{ModeFlags, NodeId, Unit, VariableId};
use rustc_hash::FxHashMap;

pub use self::declaration::Prototype;
use self::declaration::{Defaults, Interface, Precisions, TypeCache};
use self::overloads::Overloads;
use self::record::Recorder;
use self::restrictions::Restrictions;
use self::scope::Scopes;
use self::statement::Flow;
use crate::syntax::Definition;
use crate::{Options, features};

pub struct Checker<'a> {
    pub unit: &'a mut Unit,
    pub diagnostics: &'a mut Diagnostics,
    /// The structures and blocks whose members are being read, outermost first.
    pub open_definitions: Vec<Definition>,
    options: Options<'a>,
    scopes: Scopes,
    functions: Overloads,
    catalog: Catalog,
    built_in_functions: FxHashMap<Name, Option<BuiltinFunction>>,
    built_in_variables: FxHashMap<Name, BuiltinVariable>,
    obeys_precision: bool,
    precisions: Precisions,
    defaults: Defaults,
    interface: Interface,
    type_cache: TypeCache,
    flow: Flow,
    restrictions: Restrictions,
    /// `Some` for an editor.
    recorder: Option<Box<Recorder>>,
    /// The text of the latest expressions that end in a bracket, which no node's span tells.
    bracketed: [Option<(NodeId, Span)>; 32],
}

impl<'a> Checker<'a> {
    pub fn new(unit: &'a mut Unit, options: Options<'a>, diagnostics: &'a mut Diagnostics) -> Self {
        unit.entry_point_name = unit.names.intern(options.entry_point);
        if unit.dialect.is_vulkan() && unit.dialect.stage == Stage::Fragment {
            unit.modes.flags |= ModeFlags::ORIGIN_UPPER_LEFT;
        }
        let obeys_precision = unit.dialect.is_es() || unit.dialect.is_vulkan();
        Checker {
            open_definitions: Vec::new(),
            options,
            scopes: Scopes::default(),
            functions: Overloads::default(),
            catalog: Catalog::default(),
            built_in_functions: FxHashMap::default(),
            built_in_variables: FxHashMap::default(),
            obeys_precision,
            precisions: Precisions::default(),
            defaults: Defaults::new(&unit.dialect),
            interface: Interface::default(),
            type_cache: TypeCache::default(),
            flow: Flow::default(),
            restrictions: Restrictions::default(),
            recorder: None,
            bracketed: [None; 32],
            unit,
            diagnostics,
        }
    }

    /// What can be checked only once the whole unit has been read.
    pub fn finish(&mut self, end: Span) {
        if let Some(feature) = features::stage(self.stage()) {
            self.require(&feature, end);
        }
        self.check_restricted_indices();
        self.finish_modes(end);
        self.list_vertex_numbers();
        if self.flow.has_precise && !self.diagnostics.has_errors() {
            self.unit.propagate_precise();
        }
    }

    pub fn text(&self, name: Name) -> &str {
        &self.unit.names[name]
    }

    fn stage(&self) -> Stage {
        self.unit.dialect.stage
    }

    fn limit(&self, limit: Limit) -> u32 {
        self.options.limits[limit].max(0) as u32
    }

    #[inline]
    fn require(&mut self, feature: &Feature, span: Span) -> bool {
        self.unit.dialect.require(&feature.gate, feature.name, span, self.diagnostics)
    }

    /// As [`Self::require`], for a feature that its keyword names.
    #[inline(never)]
    pub fn require_keyword(&mut self, gate: &Gate, keyword: Name, span: Span) -> bool {
        let dialect = &self.unit.dialect;
        dialect.allows(gate) || dialect.require(gate, format!("`{}`", self.text(keyword)), span, self.diagnostics)
    }

    fn site(&mut self) -> Site<'_> {
        let (limits, obeys_precision) = (self.options.limits, self.obeys_precision);
        Site { unit: self.unit, limits, diagnostics: self.diagnostics, obeys_precision }
    }

    fn variable_name(&self, variable: VariableId) -> &str {
        self.text(self.unit.variables[variable].name)
    }

    /// A node's type, for a message.
    fn type_of(&self, node: NodeId) -> String {
        self.unit.spell(self.unit[node].ty)
    }

    fn is_faulty(&self, node: NodeId) -> bool {
        self.unit[node].ty.is_error()
    }

    /// Notes that the text of `node` is at least `span`, and gives it back.
    pub fn spanning(&mut self, node: NodeId, span: Span) -> NodeId {
        self.bracketed[node.index() % self.bracketed.len()] = Some((node, span));
        node
    }

    fn known_span(&self, node: NodeId) -> Span {
        let is_whole =
            |span: Span| span.start <= span.end && !self.unit.sources.is_expanded(Span::new(span.end - 1, span.end));
        let noted =
            self.bracketed[node.index() % self.bracketed.len()].filter(|noted| noted.0 == node && is_whole(noted.1));
        noted.map_or(self.unit[node].span, |noted| noted.1)
    }

    /// The text of a whole expression, as far as its nodes tell. A node's own span is only its operator.
    fn extent(&self, node: NodeId) -> Span {
        const MOST_STEPS: usize = 32;
        let sources = &self.unit.sources;
        let mut extent = self.unit[node].span;
        let line = sources.physical(extent).map(|place| place.file);
        for pick in [<[NodeId]>::first, <[NodeId]>::last] {
            let edge = std::iter::successors(Some(node), |&node| pick(&self.unit.children(node)).copied());
            for span in edge.take(MOST_STEPS).map(|node| self.known_span(node)) {
                let is_near = !span.is_none() && sources.physical(span).map(|place| place.file) == line;
                if is_near && !sources.is_expanded(span) && !sources.is_expanded(extent) {
                    extent = Span::new(extent.start.min(span.start), extent.end.max(span.end));
                }
            }
        }
        extent
    }

    /// An error under strict rules, and a warning under relaxed ones.
    fn lenient_error(&mut self, code: glasswing_base::Code, span: Span, message: String) {
        if self.unit.dialect.relaxed_errors {
            self.diagnostics.warning(code, span, message);
        } else {
            self.diagnostics.error(code, span, message);
        }
    }
}
