//! Diagnostics that may point into two stages, each of which has its own source map.

use glasswing_base::{Code, Diagnostic, Label, Severity, Span};
use glasswing_lang::Stage;
use glasswing_tree::Unit;

#[derive(Clone, Debug)]
pub struct Problem {
    /// The stage whose source map holds the spans of `diagnostic`.
    pub stage: Stage,
    pub diagnostic: Diagnostic,
    /// The other declaration, which may be in another stage.
    pub other: Option<(Stage, Label)>,
    /// The two declarations of a block whose instance names differ.
    pub instances: Vec<BlockInstance>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockInstance {
    pub stage: Stage,
    pub block: String,
    pub instance: String,
}

impl Problem {
    pub(crate) fn other(&mut self, unit: &Unit, span: Span, message: impl Into<String>) -> &mut Self {
        self.other = Some((unit.dialect.stage, Label { span, message: message.into() }));
        self
    }

    pub(crate) fn note(&mut self, message: impl Into<String>) -> &mut Self {
        self.diagnostic.note(message);
        self
    }
}

#[derive(Clone, Debug, Default)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    #[cold]
    pub(crate) fn error(&mut self, unit: &Unit, code: Code, span: Span, message: impl Into<String>) -> &mut Problem {
        let diagnostic = Diagnostic::new(Severity::Error, code, span, message.into());
        let index = self.0.len();
        self.0.push(Problem { stage: unit.dialect.stage, diagnostic, other: None, instances: Vec::new() });
        &mut self.0[index]
    }

    #[cold]
    pub(crate) fn warning(&mut self, unit: &Unit, code: Code, span: Span, message: impl Into<String>) -> &mut Problem {
        let problem = self.error(unit, code, span, message);
        problem.diagnostic.severity = Severity::Warning;
        problem
    }
}
