//! The state that all parts of the checker share, its errors and its limits.

use glasswing_base::index::Index;
use glasswing_base::{Code, Diagnostic, Diagnostics, Name, Names, Severity, Span};
use glasswing_hlsl_syntax::{MAX_ERRORS, Tree};

use crate::declare::Pending;
use crate::intrinsics::KnownFits;
use crate::names::{ScopeId, Scopes};
use crate::record::Recorder;
use crate::templates::Templates;
use crate::{Expression, ExpressionId, ExpressionKind, FunctionId, Program, Ruler, Rules, Type, Types, code};

/// How deep expressions, statements and the templates that they need may nest, all together.
const MAX_DEPTH: u32 = 768;

/// How many expressions, declarations and scopes a text and all instances of its templates may have.
const MAX_SIZE: usize = 1 << 22;

/// The longest name that namespaces, structures and members may add up to.
const MAX_PATH: usize = 8192;

/// An error was reported, or would have been outside a trial.
#[derive(Clone, Copy, Debug)]
pub struct Failed;

pub type Checked<V> = Result<V, Failed>;

/// Where a piece of syntax stands. A template or a method is checked later, but from the place where it was written.
#[derive(Clone, Copy)]
pub struct Site {
    pub scope: ScopeId,
    /// Namespaces had this many declarations then.
    pub horizon: u32,
}

/// What encloses the syntax that is being checked.
#[derive(Clone, Copy)]
pub struct Context {
    pub site: Site,
    pub function: Option<FunctionId>,
    /// The type of `this`.
    pub owner: Option<Type>,
    /// The use that asked for the instance of a template that this is part of.
    pub origin: Option<Span>,
    /// Errors are not reported: a template's signature is being tried.
    pub is_trial: bool,
    /// The parameters of a template stand for themselves, so types may be patterns.
    pub is_making_pattern: bool,
    /// Nothing here runs, as in `sizeof`, so a call needs no body.
    pub is_unevaluated: bool,
    pub flow: Flow,
}

/// Where in a function's body a statement stands.
#[derive(Clone, Copy, Default)]
pub struct Flow {
    pub loops: u32,
    pub switches: u32,
    pub has_return: bool,
}

impl Context {
    pub fn at(site: Site, origin: Option<Span>) -> Context {
        Context {
            site,
            function: None,
            owner: None,
            origin,
            is_trial: false,
            is_making_pattern: false,
            is_unevaluated: false,
            flow: Flow::default(),
        }
    }
}

pub struct Checker<'a> {
    pub tree: &'a Tree<'a>,
    pub rules: &'a Rules,
    pub names: &'a mut Names,
    diagnostics: &'a mut Diagnostics,
    pub program: Program,
    pub scopes: Scopes,
    pub templates: Templates<'a>,
    pub pending: Pending<'a>,
    pub ruler: Ruler,
    pub known_fits: KnownFits,
    /// `Some` for an editor.
    pub recorder: Option<Box<Recorder<'a>>>,
    pub here: Context,
    /// The last error of a trial.
    pub unreported: Option<Diagnostic>,
    depth: u32,
    /// What the program has cost beyond its expressions and scopes.
    charged: usize,
    /// A limit was passed, so nothing more is checked.
    pub has_given_up: bool,
}

impl<'a> Checker<'a> {
    pub fn new(tree: &'a Tree<'a>, rules: &'a Rules, names: &'a mut Names, diagnostics: &'a mut Diagnostics) -> Self {
        let mut program = Program::default();
        program.expressions.reserve(tree.expressions.len() + tree.expressions.len() / 4);
        program.variables.reserve(tree.expressions.len() / 6);
        Checker {
            scopes: Scopes::new(names.count()),
            tree,
            rules,
            names,
            diagnostics,
            program,
            templates: Templates::default(),
            pending: Pending::default(),
            ruler: Ruler::default(),
            known_fits: KnownFits::default(),
            recorder: None,
            here: Context::at(Site { scope: Scopes::GLOBAL, horizon: u32::MAX }, None),
            unreported: None,
            depth: 0,
            charged: 0,
            has_given_up: false,
        }
    }

    pub fn translation_unit(mut self, index: Option<&mut Index>) -> Program {
        self.recorder = index.is_some().then(Box::default);
        let tree = self.tree;
        self.declarations(tree.declarations);
        self.finish_instances();
        if let Some(index) = index {
            let reported = self.diagnostics.as_slice().len();
            self.check_unused_templates();
            self.diagnostics.truncate(reported);
            *index = self.take_index().unwrap_or_default();
        }
        self.program
    }

    #[cold]
    pub fn error(&mut self, code: Code, span: Span, message: String) -> &mut Diagnostic {
        let mut diagnostic = Diagnostic::new(Severity::Error, code, span, message);
        if self.here.is_trial || self.has_given_up {
            return self.unreported.insert(diagnostic);
        }
        if let Some(origin) = self.here.origin {
            diagnostic.label(origin, "in the instance of a template that this asks for");
            // Each instance of a faulty template would say the same.
            if self.diagnostics.as_slice().iter().any(|earlier| earlier.span == span && earlier.code == code) {
                return self.unreported.insert(diagnostic);
            }
        }
        self.has_given_up = self.diagnostics.error_count() >= MAX_ERRORS;
        self.diagnostics.push(diagnostic)
    }

    #[cold]
    pub fn warning(&mut self, code: Code, span: Span, message: String) {
        if !self.here.is_trial && self.here.origin.is_none() {
            self.diagnostics.warning(code, span, message);
        }
    }

    pub fn error_count(&self) -> usize {
        self.diagnostics.error_count()
    }

    /// Reports that a limit was passed, even in a trial, and ends the checking.
    #[cold]
    pub fn give_up(&mut self, span: Span, message: String) -> Failed {
        if !std::mem::replace(&mut self.has_given_up, true) {
            self.diagnostics.error(code::TOO_DEEP, span, message);
        }
        Failed
    }

    /// Counts time or memory that leaves no expression.
    pub fn charge(&mut self, amount: usize) {
        self.charged += amount;
    }

    /// Checks something that may nest, within the limits.
    #[inline]
    pub fn nested<V>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Checked<V>) -> Checked<V> {
        let size = self.program.expressions.len() + self.scopes.count() + self.charged;
        if self.depth >= MAX_DEPTH || size > MAX_SIZE || self.has_given_up {
            return Err(self.pass_limit(span));
        }
        self.depth += 1;
        let result = check(self);
        self.depth -= 1;
        result
    }

    #[cold]
    fn pass_limit(&mut self, span: Span) -> Failed {
        let message = match self.depth >= MAX_DEPTH {
            true => format!("this and the templates that it needs nest deeper than the limit of {MAX_DEPTH}"),
            false => format!("the shader and its templates grow past the limit of {MAX_SIZE} expressions and names"),
        };
        self.give_up(span, message)
    }

    /// Checks in another context, and comes back.
    pub fn within<V>(&mut self, context: Context, check: impl FnOnce(&mut Self) -> V) -> V {
        let outer = std::mem::replace(&mut self.here, context);
        let result = check(self);
        self.here = outer;
        result
    }

    /// Checks without reporting errors.
    pub fn trial<V>(&mut self, check: impl FnOnce(&mut Self) -> Checked<V>) -> Checked<V> {
        self.within(Context { is_trial: true, ..self.here }, check)
    }

    /// This place, for something that is checked later and may see no more than is declared now.
    pub fn site(&self) -> Site {
        Site { scope: self.here.site.scope, horizon: self.here.site.horizon.min(self.scopes.declaration_count()) }
    }

    pub fn text(&self, name: Name) -> &str {
        &self.names[name]
    }

    /// `name` with the namespaces and structures that enclose `scope`.
    pub fn qualified(&mut self, scope: ScopeId, name: Name, span: Span) -> Name {
        let prefix = self.scopes[scope].path;
        if prefix == Name::EMPTY {
            return name;
        }
        let text = [self.text(prefix), "::", self.text(name)].concat();
        self.charge(text.len() / 64);
        if text.len() > MAX_PATH {
            self.give_up(span, format!("a name with all that encloses it passes the limit of {MAX_PATH} bytes"));
            return name;
        }
        self.names.intern(&text)
    }

    #[inline]
    pub fn types(&self) -> &Types {
        &self.program.types
    }

    pub fn spell(&self, ty: Type) -> String {
        self.types().spell(ty, self.names)
    }

    /// The types of arguments, for a message.
    pub fn spell_all(&self, expressions: &[ExpressionId]) -> String {
        expressions.iter().map(|&expression| self.spell(self.ty(expression))).collect::<Vec<_>>().join(", ")
    }

    #[inline]
    pub fn ty(&self, expression: ExpressionId) -> Type {
        self.program[expression].ty
    }

    #[inline]
    pub fn span(&self, expression: ExpressionId) -> Span {
        self.program[expression].span
    }

    /// Adds an expression that has effects only if its operands have, or if it is an assignment or a call.
    #[inline(always)]
    pub fn add(&mut self, kind: ExpressionKind, ty: Type, span: Span) -> ExpressionId {
        let mut has_effects = match kind {
            ExpressionKind::Assign { .. } | ExpressionKind::Call { .. } | ExpressionKind::Declaration(_) => true,
            ExpressionKind::Unary(operator, _) => operator.writes_operand(),
            _ => false,
        };
        self.program.for_each_operand(kind, |operand| has_effects |= self.program[operand].has_effects);
        self.program.expressions.push(Expression { kind, ty, span, has_effects })
    }
}
