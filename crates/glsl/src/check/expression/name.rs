//! Names in expressions, and the built-ins that come to life at their first use.

use glasswing_base::{Name, Span, nearest};
use glasswing_builtins::BuiltinFunction;
use glasswing_lang::{Extension, Stage};
use glasswing_tree::{
    BuiltIn, CallSite, Contents, Flags, FunctionId, NodeId, NodeKind, Opaque, Primitive, Qualifiers, Storage, Type,
    Variable, VariableId,
};

use crate::check::Checker;
use crate::check::scope::Symbol;
use crate::keywords::{Keyword, Word};
use crate::syntax::Identifier;

impl Checker<'_> {
    #[inline(always)]
    pub fn name(&mut self, Identifier { name, span }: Identifier) -> NodeId {
        self.note_name(name, span);
        match self.symbol(name) {
            Some(Symbol::Variable(variable)) => self.use_variable(variable, span),
            _ => self.other_name(name, span),
        }
    }

    /// A name that is not one of the user's variables.
    fn other_name(&mut self, name: Name, span: Span) -> NodeId {
        let name = if self.unit.dialect.is_relaxed_vulkan() { self.vulkan_name(name) } else { name };
        let problem = match self.symbol(name).or_else(|| self.use_built_in(name, span)) {
            Some(Symbol::Variable(variable)) => return self.use_variable(variable, span),
            Some(Symbol::Member(variable, index)) => {
                let base = self.use_variable(variable, span);
                return self.select_member(base, index, span);
            }
            Some(Symbol::Function)
                if self.unit.dialect.has(Extension::NV_cooperative_matrix2) || self.takes_functions() =>
            {
                return self.function_as_value(name, span);
            }
            Some(Symbol::Function) => "is a function; a call needs `(...)`",
            Some(Symbol::Type(_)) => "is a type, not a value",
            Some(Symbol::Block) => "is the name of a block; use its instance name, or a member",
            Some(Symbol::Faulty) => return self.unit.add_error(span),
            None => {
                self.undeclared(Identifier { name, span }, "variable");
                return self.unit.add_error(span);
            }
        };
        error!(self, WRONG_KIND_OF_NAME, span, "`{}` {problem}", self.text(name));
        self.unit.add_error(span)
    }

    /// The relaxed Vulkan rules take OpenGL's names for Vulkan's.
    fn vulkan_name(&mut self, name: Name) -> Name {
        let row = VULKAN_NAMES.iter().find(|row| row.0 == self.text(name));
        row.map_or(name, |row| self.unit.names.intern(row.1))
    }

    fn takes_functions(&self) -> bool {
        self.unit.dialect.has(Extension::EXT_cooperative_matrix_maintenance1)
    }

    fn use_variable(&mut self, id: VariableId, span: Span) -> NodeId {
        let variable = &mut self.unit.variables[id];
        variable.is_used = true;
        let Variable { ty, qualifiers, value, .. } = *variable;
        match value {
            Some(values) if qualifiers.is_folded() => self.unit.add(NodeKind::Constant(values), ty, qualifiers, span),
            _ => {
                // No decoration can make the memory behind a reference coherent.
                if qualifiers.has(Flags::ANY_COHERENT) && self.unit.types.referent(ty).is_some() {
                    self.unit.modes.flags |= glasswing_tree::ModeFlags::VULKAN_MEMORY_MODEL;
                }
                self.unit.add(NodeKind::Symbol(id), ty, qualifiers, span)
            }
        }
    }

    fn function_as_value(&mut self, name: Name, span: Span) -> NodeId {
        let &[function] = self.functions.all(name) else {
            error!(self, AMBIGUOUS_CALL, span, "`{}` has several overloads, so it cannot be passed", self.text(name));
            return self.unit.add_error(span);
        };
        self.note_call(function, span);
        self.unit.add(NodeKind::FunctionName(function), Type::opaque(Opaque::Function), Qualifiers::TEMPORARY, span)
    }

    pub(super) fn note_call(&mut self, callee: FunctionId, span: Span) {
        let Some(caller) = self.flow.function else { return self.unit.global_calls.push(CallSite { callee, span }) };
        self.flow.last_caller.resize(self.unit.functions.len(), None);
        if self.flow.last_caller[callee.index()].replace(caller) != Some(caller) {
            self.unit.functions[caller].calls.push(CallSite { callee, span });
        }
    }

    pub(in crate::check) fn built_in_function(&mut self, name: Name) -> Option<BuiltinFunction> {
        let find = || self.catalog.function(&self.unit.names[name], &self.unit.dialect);
        *self.built_in_functions.entry(name).or_insert_with(find)
    }

    /// A built-in variable, or a member of a built-in block. Looking one up does not count as a use.
    pub(in crate::check) fn built_in(&mut self, name: Name) -> Option<Symbol> {
        let found = match self.built_in_variables.get(&name) {
            Some(&found) => found,
            None => {
                let text = self.text(name).to_owned();
                let found = glasswing_builtins::variable(&mut self.site(), &text)?;
                self.built_in_variables.insert(name, found);
                // The other members of a nameless block must find this copy of it.
                let members = found.member.and(self.unit.types.as_struct(self.unit.variables[found.variable].ty));
                for (index, member) in members.iter().flat_map(|block| block.members.iter().enumerate()) {
                    self.built_in_variables.insert(
                        member.name,
                        glasswing_builtins::BuiltinVariable { member: Some(index as u32), ..found },
                    );
                }
                found
            }
        };
        Some(found.member.map_or(Symbol::Variable(found.variable), |index| Symbol::Member(found.variable, index)))
    }

    pub(in crate::check) fn built_in_named(&mut self, name: &str) -> Option<Symbol> {
        let name = self.unit.names.intern(name);
        self.built_in(name)
    }

    fn use_built_in(&mut self, name: Name, span: Span) -> Option<Symbol> {
        let symbol = self.built_in(name)?;
        glasswing_builtins::require_variable(&self.unit.names[name], &self.unit.dialect, span, self.diagnostics);
        if let Symbol::Variable(id) | Symbol::Member(id, _) = symbol {
            let variable = self.unit.variables[id];
            self.check_index_array(variable.qualifiers.built_in, span);
            // The linker has to see the sizes that this unit's indices imply.
            let types = &self.unit.types;
            let is_open = types.is_open_array(variable.ty)
                || (variable.is_anonymous && types.contents(variable.ty).contains(Contents::OPEN_ARRAY));
            if !variable.is_used && is_open {
                self.list_built_in(id);
            }
        }
        Some(symbol)
    }

    /// A mesh shader has only the array of indices that fits its primitive.
    fn check_index_array(&mut self, built_in: Option<BuiltIn>, span: Span) {
        let wanted = match built_in {
            Some(BuiltIn::PrimitivePointIndicesExt) => Primitive::Points,
            Some(BuiltIn::PrimitiveLineIndicesExt) => Primitive::Lines,
            Some(BuiltIn::PrimitiveTriangleIndicesExt) => Primitive::Triangles,
            _ => return,
        };
        if let Some(primitive) = self.unit.modes.output_primitive.filter(|&primitive| primitive != wanted) {
            error!(
                self,
                BAD_INTERFACE,
                span,
                "these are indices of {}, but the shader makes {}",
                wanted.name(),
                primitive.name()
            );
        }
    }

    /// OpenGL counts these two as inputs of every vertex shader.
    pub(in crate::check) fn list_vertex_numbers(&mut self) {
        let dialect = &self.unit.dialect;
        if dialect.stage != Stage::Vertex || (dialect.is_vulkan() && !dialect.is_relaxed_vulkan()) {
            return;
        }
        let has_instances =
            dialect.at_least(140, 300) || dialect.extensions.requested().contains(&Extension::EXT_draw_instanced);
        let names = VULKAN_NAMES.map(|row| if dialect.is_vulkan() { row.1 } else { row.0 });
        for (name, exists) in names.into_iter().zip([dialect.at_least(130, 300), has_instances]) {
            if exists && let Some(Symbol::Variable(variable)) = self.built_in_named(name) {
                self.unit.globals.push(variable);
            }
        }
    }

    /// Reports a name that means nothing here, with the likeliest reason.
    #[cold]
    pub(in crate::check) fn undeclared(&mut self, identifier: Identifier, what: &str) {
        let Identifier { name, span } = identifier;
        self.declare_faulty(identifier);
        let keyword = Keyword::find(self.text(name)).filter(|keyword| keyword.word != Word::Reserved);
        if keyword.is_some_and(|keyword| !self.require_keyword(&keyword.gate, name, span)) {
            return;
        }
        let text = &self.unit.names[name];
        let renamed = VULKAN_NAMES.iter().find(|row| row.0 == text && self.unit.dialect.is_vulkan()).map(|row| row.1);
        // Searching takes time in proportion to the program, so only the first errors get it.
        let similar =
            renamed.or_else(|| (self.diagnostics.error_count() < 50).then(|| self.similar_name(text, what))?);
        let similar = similar.map(str::to_owned);
        let owner = self.block_with_member(name);
        let error = error!(self, UNDECLARED, span, "there is no {what} named `{text}`");
        match (owner, similar) {
            (Some(owner), _) => drop(error.fix("it is a member of a block", span, format!("{owner}.{text}"))),
            (_, Some(similar)) if renamed.is_some() => drop(error.fix("Vulkan has this instead", span, similar)),
            (_, Some(similar)) => drop(error.fix("a similar name exists", span, similar)),
            _ => {}
        }
    }

    fn similar_name(&self, text: &str, what: &str) -> Option<&str> {
        const TYPES: [&str; 16] = [
            "float",
            "vec2",
            "vec3",
            "vec4",
            "mat2",
            "mat3",
            "mat4",
            "int",
            "uint",
            "bool",
            "ivec2",
            "uvec2",
            "double",
            "sampler2D",
            "samplerCube",
            "void",
        ];
        let is_wanted = |symbol| match symbol {
            Symbol::Type(_) => what != "variable",
            Symbol::Function => what == "function",
            Symbol::Variable(_) | Symbol::Member(..) => what == "variable",
            Symbol::Block | Symbol::Faulty => false,
        };
        let own = self.scopes.entries().filter(|entry| is_wanted(entry.symbol)).map(|entry| self.text(entry.name));
        let built_in = glasswing_builtins::names(&self.unit.dialect).into_iter();
        let built_in = built_in.filter(|name| what != "type" && name.starts_with("gl_") == (what == "variable"));
        nearest(
            text,
            own.chain(built_in.map(|name| name as &str)).chain(TYPES.into_iter().filter(|_| what != "variable")),
        )
    }

    /// The instance name of a block that has such a member.
    fn block_with_member(&self, name: Name) -> Option<String> {
        let variables = self.unit.globals.iter().take(256).map(|&global| &self.unit.variables[global]);
        let mut blocks =
            variables.filter(|variable| !variable.is_anonymous && variable.qualifiers.storage != Storage::Const);
        let has_it = |ty| {
            self.unit
                .types
                .as_struct(ty)
                .is_some_and(|block| block.is_block && block.members.iter().any(|member| member.name == name))
        };
        blocks.find(|variable| has_it(variable.ty)).map(|variable| self.text(variable.name).to_owned())
    }
}

/// What OpenGL's names became in Vulkan.
const VULKAN_NAMES: [(&str, &str); 2] = [("gl_VertexID", "gl_VertexIndex"), ("gl_InstanceID", "gl_InstanceIndex")];
