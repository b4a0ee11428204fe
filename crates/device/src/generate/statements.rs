//! Random statements.

use super::types::Type;
use super::{Access, Context, Generator, Variable};

const MAX_DEPTH: usize = 5;

/// With the calls between them, loops nest deeper. A driver may cap the trips of a whole invocation.
const MAX_LOOPS: usize = 2;

impl Generator {
    pub(super) fn statements(&mut self, context: Context, count: usize) {
        for _ in 0..count {
            if self.budget > 1 {
                self.budget -= 1;
                self.statement(context);
            }
        }
    }

    fn statement(&mut self, context: Context) {
        let nests = context.depth < MAX_DEPTH;
        match self.below(16) {
            0..=2 if nests => self.branch(context),
            3..=5 if nests && context.loops < MAX_LOOPS => self.repeat(context),
            6 if nests => self.switch(context),
            7 | 8 => self.declare(context, 2),
            9 | 10 => self.call_statement(context),
            11 => {
                let form = self.pick(self.dialect.effects);
                let text = self.fill(form, Type::Uint, 1);
                self.line(context, text);
            }
            12 if self.objects.len() > 1 => self.copy_object(context),
            _ => self.assign(context),
        }
    }

    pub(super) fn declare(&mut self, context: Context, depth: usize) {
        let (ty, name) = (self.pick(self.dialect.types), self.name("v"));
        // A global's initializer names no other variable.
        let hidden = if context.depth == 0 { std::mem::take(&mut self.variables) } else { Vec::new() };
        let value = self.stored(ty, depth);
        self.variables.extend(hidden);
        let (qualifier, access) =
            if context.depth == 0 { (self.dialect.global, Access::Write) } else { ("", Access::Lend) };
        self.line(context, format!("{qualifier}{} {name} = {value};", self.type_name(ty)));
        self.variables.push(Variable { name, ty, access });
    }

    fn assign(&mut self, context: Context) {
        let ty = self.pick(self.dialect.types);
        let Some(place) = self.place(ty, Access::Write) else { return self.declare(context, 2) };
        let wraps = ty == Type::Uint || ty.is_unsigned_vector();
        let (operator, value) = (if wraps { self.pick(&["=", "+=", "^="]) } else { "=" }, self.stored(ty, 2));
        self.line(context, format!("{place} {operator} {value};"));
    }

    fn copy_object(&mut self, context: Context) {
        let objects = self.objects.clone();
        let (to, from) = (self.pick(&objects), self.pick(&objects));
        self.line(context, format!("{to} = {from};"));
    }

    /// Calls a function with new variables at hand for its arguments, and observes what comes back.
    fn call_statement(&mut self, context: Context) {
        let wanted: Vec<Type> =
            self.functions.last().iter().flat_map(|last| &last.parameters).map(|parameter| parameter.ty).collect();
        for ty in wanted {
            if !self.variables.iter().any(|variable| variable.access == Access::Lend && variable.ty.holds(ty)) {
                let (name, value) = (self.name("v"), self.stored(ty, 0));
                self.line(context, format!("{} {name} = {value};", self.type_name(ty)));
                self.variables.push(Variable { name, ty, access: Access::Lend });
            }
        }
        let result = (!self.functions.is_empty())
            .then(|| self.pick(&self.functions.clone()))
            .and_then(|function| function.result);
        match (self.call(result, 1), result) {
            (Some(call), Some(ty)) => {
                let name = self.name("v");
                self.line(context, format!("{} {name} = {call};", self.type_name(ty)));
                self.variables.push(Variable { name, ty, access: Access::Lend });
            }
            (Some(call), None) => self.line(context, format!("{call};")),
            (None, _) => self.assign(context),
        }
    }

    /// Mixes parts of the latest variables into the result.
    pub(super) fn observe(&mut self, context: Context, count: usize) {
        for variable in self.variables.clone().into_iter().rev().take(count) {
            let (mut text, mut ty) = (variable.name, variable.ty);
            while !ty.parts().is_empty() {
                let (selector, part) = self.pick(ty.parts());
                (text, ty) = (text + selector, part);
            }
            self.line(context, format!("mix_in(uint(int({text})));"));
        }
    }

    pub(super) fn leave(&mut self, context: Context) {
        self.observe(context, 1);
        match context.result {
            Some(ty) => {
                let value = self.stored(ty, 2);
                self.line(context, format!("return {value};"));
            }
            None => self.line(context, "SLOT(3u) += hash; return;"),
        }
    }

    /// A block's statements, which may end in a jump.
    fn body(&mut self, context: Context, jump_odds: usize) {
        let (outer, context) = (self.variables.len(), Context { depth: context.depth + 1, ..context });
        let count = self.below(3) + usize::from(jump_odds > 4);
        self.statements(context, count);
        self.observe(context, (self.variables.len() - outer).min(1));
        match self.below(3 * jump_odds) {
            0 if context.can_break => self.line(context, "break;"),
            1 if context.loops > 0 => self.line(context, "continue;"),
            0..=2 if context.can_return => self.leave(context),
            _ => {}
        }
        self.variables.truncate(outer);
    }

    fn branch(&mut self, context: Context) {
        let (hint, condition) = (self.pick(&["", "", "", self.dialect.flatten]), self.stored(Type::Bool, 2));
        self.line(context, format!("{hint}if ({condition}) {{"));
        self.body(context, 2);
        if self.one_in(2) {
            self.line(context, "} else {");
            self.body(context, 3);
        }
        self.line(context, "}");
    }

    fn switch(&mut self, context: Context) {
        let selector = self.stored(Type::Uint, 1);
        self.line(context, format!("switch ({selector} & 3u) {{"));
        let mut labels = vec!["case 0u:", "case 1u:", "case 2u:", "case 3u:", "default:"];
        for _ in 0..1 + self.below(3) {
            let label = labels.remove(self.below(labels.len()));
            self.line(context, format!("{label} {{"));
            self.body(Context { can_break: true, ..context }, 3);
            let end = self.pick(&["} break;", "} break;", "}"]);
            self.line(context, end);
        }
        self.line(context, "}");
    }

    fn repeat(&mut self, context: Context) {
        let (i, hint) = (self.name("i"), self.pick(&["", self.dialect.unroll]));
        let limit = if self.one_in(3) {
            format!("({} & 3u)", self.stored(Type::Uint, 1))
        } else {
            format!("{}u", self.below(4))
        };
        let step = self.call(None, 0).filter(|_| self.one_in(2)).map_or(String::new(), |call| format!(", {call}"));
        let (start, end) = match self.below(7) {
            0 => (format!("uint {i} = 0u; {hint}do {{"), format!("}} while (++{i} < {limit});")),
            1 => (format!("uint {i} = 0u; do {{"), "} while (false);".into()),
            2 => (format!("uint {i} = 0u; {hint}while (true) {{ if ({i}++ >= {limit}) break;"), "}".into()),
            3 => (format!("{hint}for (uint {i} = {limit}; {i} != 0u; {i}--) {{"), "}".into()),
            _ => (format!("{hint}for (uint {i} = 0u; {i} < {limit}; {i}++{step}) {{"), "}".into()),
        };
        self.line(context, start);
        self.variables.push(Variable { name: i, ty: Type::Uint, access: Access::Read });
        self.body(Context { loops: context.loops + 1, can_break: true, ..context }, 12);
        self.variables.pop();
        self.line(context, end);
    }
}
