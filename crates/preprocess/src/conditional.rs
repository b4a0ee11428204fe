//! `#if` and its kin.

use glasswing_base::Span;

use crate::lexer::{Bookmark, SkippedDirective};
use crate::{Context, Preprocessor, code};

/// An `#if` that has not reached its `#endif`.
pub(crate) struct Conditional {
    span: Span,
    /// No later group can be active: one has been, or the whole is inside an inactive group.
    done: bool,
    has_else: bool,
}

/// An inactive group of fewer bytes is passed faster than it is remembered.
const LONG_GROUP: usize = 512;

/// Where an inactive group starts, and how many diagnostics there were then.
struct GroupStart {
    bookmark: Bookmark,
    reported: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Branch {
    If,
    IfDefined,
    IfNotDefined,
    ElseIf,
    Else,
    End,
}

impl Branch {
    pub fn from_name(name: &str) -> Option<Branch> {
        Some(match name {
            "if" => Branch::If,
            "ifdef" => Branch::IfDefined,
            "ifndef" => Branch::IfNotDefined,
            "elif" => Branch::ElseIf,
            "else" => Branch::Else,
            "endif" => Branch::End,
            _ => return None,
        })
    }
}

impl Preprocessor<'_> {
    /// Carries out a conditional directive in active text, and passes any inactive groups after it.
    pub(crate) fn conditional(&mut self, branch: Branch, span: Span, cx: &mut Context<'_>) {
        if self.branch(branch, span, cx) {
            return;
        }
        let (depth, mut skipped_from) = (self.conditionals.len(), self.lexer.here());
        let mut unrecorded = self.pass_known_group(cx);
        while !self.halted {
            let Some(SkippedDirective { name, span, hashes, before }) = self.lexer.skip_to_directive(cx) else {
                self.note_skipped(skipped_from);
                return self.close_conditionals(cx);
            };
            let mut branch = Branch::from_name(&name);
            if hashes > 1 && branch.is_some() {
                // C sees no directive here, and neither does DXC. glslang does, and shipped shaders rely on it.
                let is_directive = !cx.follows_c();
                let reading = if is_directive { "is read as" } else { "is ignored; it is not" };
                let message = format!("`{}{name}` {reading} `#{name}`", "#".repeat(hashes.min(3)));
                cx.diagnostics.warning(code::DOUBLED_HASH, span, message).note("a directive starts with one `#`");
                branch = branch.filter(|_| is_directive);
            }
            match branch {
                Some(Branch::If | Branch::IfDefined | Branch::IfNotDefined) => {
                    self.conditionals.push(Conditional { span, done: true, has_else: false });
                }
                Some(branch) => {
                    let outermost = self.conditionals.len() == depth;
                    if let Some(start) = unrecorded.take_if(|_| outermost) {
                        self.record_group(start, before, cx);
                    }
                    if outermost {
                        self.note_skipped(skipped_from);
                    }
                    if self.branch(branch, span, cx) && outermost {
                        return;
                    }
                    if outermost {
                        skipped_from = self.lexer.here();
                    }
                    self.count_errors(span, cx);
                }
                None => {}
            }
        }
    }

    /// Jumps to the end of the inactive group that starts here, if it has been passed before, as that of an include
    /// guard often has. Otherwise gives its start.
    fn pass_known_group(&mut self, cx: &Context<'_>) -> Option<GroupStart> {
        let bookmark = self.lexer.bookmark();
        let Some(&end) = self.group_ends.get(&bookmark) else {
            return Some(GroupStart { bookmark, reported: cx.diagnostics.as_slice().len() });
        };
        self.lexer.skip_to(end);
        None
    }

    /// Only a header is read again, and a jump would lose the messages about its group.
    fn record_group(&mut self, start: GroupStart, end: Bookmark, cx: &Context<'_>) {
        let is_long = end.position - start.bookmark.position >= LONG_GROUP;
        if is_long && !self.includers.is_empty() && cx.diagnostics.as_slice().len() == start.reported {
            self.group_ends.insert(start.bookmark, end);
        }
    }

    /// Gives whether the text after the directive is active, provided that the text around the conditional is.
    fn branch(&mut self, branch: Branch, span: Span, cx: &mut Context<'_>) -> bool {
        if matches!(branch, Branch::If | Branch::IfDefined | Branch::IfNotDefined) {
            self.conditionals.push(Conditional { span, done: false, has_else: false });
        }
        let Some(open) = self.conditionals.last_mut() else {
            cx.diagnostics.error(code::UNBALANCED, span, "there is no `#if` for this directive");
            return true;
        };
        if open.has_else && branch != Branch::End {
            let error = cx.diagnostics.error(code::UNBALANCED, span, "only `#endif` can follow `#else`");
            error.label(open.span, "the conditional starts here");
        }
        open.has_else |= branch == Branch::Else;
        let done = open.done;
        let (directive, active) = match branch {
            Branch::End => {
                self.conditionals.pop();
                self.expect_end("#endif", cx);
                return true;
            }
            Branch::Else => ("#else", Some(!done)),
            Branch::ElseIf if done => return false,
            Branch::If | Branch::ElseIf => ("#if", self.evaluate(cx).map(|value| value != 0)),
            Branch::IfDefined | Branch::IfNotDefined => {
                let directive = if branch == Branch::IfDefined { "#ifdef" } else { "#ifndef" };
                let name = self.macro_name(directive, cx).inspect(|&name| self.note_macro(name, cx));
                let defined = name.map(|name| self.macros.find(name.name(), cx).is_some());
                (directive, defined.map(|defined| defined == (branch == Branch::IfDefined)))
            }
        };
        match active {
            Some(_) => self.expect_end(directive, cx),
            None => self.finish_line(cx),
        }
        // After a faulty condition the first group is read, as the likelier intent.
        let active = active.unwrap_or(true);
        if let Some(open) = self.conditionals.last_mut() {
            open.done |= active;
        }
        active
    }

    pub(crate) fn close_conditionals(&mut self, cx: &mut Context<'_>) {
        if let Some(open) = self.conditionals.pop() {
            let error = cx.diagnostics.error(code::UNBALANCED, self.lexer.here(), "the file ends without an `#endif`");
            error.label(open.span, "this conditional is still open");
            self.conditionals.clear();
        }
    }
}
