//! Publishes problems, and offers their fixes.

use std::collections::HashMap;

use glasswing_ide::Problem;
use serde_json::{Value, json};

use crate::Server;
use crate::message::{Answer, answer, notification};
use crate::positions::Locator;

/// For each path, the parameters that the editor was sent last. A closed file without problems has none.
#[derive(Default)]
pub struct Published(HashMap<String, Value>);

fn diagnostic(problem: &Problem, locator: &mut Locator<'_>) -> Value {
    let severity = if problem.is_error { 1 } else { 2 };
    let mut object = json!({"range": locator.extent(&problem.location), "severity": severity, "source": "glasswing", "message": problem.message});
    if let Some(code) = problem.code {
        object["code"] = code.into();
    }
    if !problem.related.is_empty() {
        let related =
            problem.related.iter().map(|it| json!({"location": locator.location(&it.location), "message": it.message}));
        object["relatedInformation"] = related.collect();
    }
    object
}

impl Server {
    /// A notification for each file whose problems have changed, and for each new version of an open one.
    pub(crate) fn publish(&mut self) -> Vec<String> {
        let (mut problems, mut locator) = (self.workspace.problems(), Locator::new(&self.workspace, &self.documents));
        let earlier = std::mem::take(&mut self.published.0);
        for path in self.workspace.current_documents().chain(earlier.keys().map(String::as_str)) {
            problems.entry(path).or_default();
        }
        let mut messages = Vec::new();
        for (path, list) in problems {
            if self.workspace.is_stale(path) {
                self.published.0.extend(earlier.get(path).map(|params| (path.to_owned(), params.clone())));
                continue;
            }
            let diagnostics: Value = list.iter().map(|problem| diagnostic(problem, &mut locator)).collect();
            let (mut params, version) =
                (json!({"uri": self.documents.uri(path), "diagnostics": diagnostics}), self.documents.version(path));
            version.inspect(|&version| params["version"] = version.into());
            if earlier.get(path) != Some(&params) {
                messages.push(notification("textDocument/publishDiagnostics", params.clone()));
            }
            if !list.is_empty() || self.workspace.is_open(path) {
                self.published.0.insert(path.to_owned(), params);
            }
        }
        messages
    }

    pub(crate) fn code_actions(&mut self, params: &Value) -> Answer {
        let (path, lines) = self.document(params)?;
        let range = lines.range(&params["range"])?;
        self.workspace.update(&path);
        let (problems, mut locator) = (self.workspace.problems(), Locator::new(&self.workspace, &self.documents));
        let touches = |at: &glasswing_ide::Location| {
            at.path == path && at.range.start <= range.end && range.start <= at.range.end
        };
        let mut actions = Vec::new();
        for problem in problems.get(&*path).into_iter().flatten() {
            for fix in problem.fixes.iter().filter(|fix| touches(&problem.location) || touches(&fix.location)) {
                let (diagnostic, edit) =
                    (diagnostic(problem, &mut locator), locator.edit([&fix.location], &fix.replacement));
                let is_preferred = problem.fixes.len() == 1;
                actions.push(json!({"title": fix.title, "kind": "quickfix", "diagnostics": [diagnostic], "isPreferred": is_preferred, "edit": edit}));
            }
        }
        answer(actions)
    }
}
