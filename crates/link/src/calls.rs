//! The call graph: the entry point, missing bodies, recursion, and functions that nothing reaches.

use glasswing_base::Span;
use glasswing_tree::{CallSite, FunctionId, NodeKind, Unit};

use crate::{Options, Problems, code};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    /// On the path that is being followed.
    Open,
    Done,
}

pub(crate) fn check(unit: &mut Unit, options: &Options, problems: &mut Problems) {
    let exports = unit.functions.handles().filter(|&function| unit.functions[function].is_exported);
    let from_outside = |callee| CallSite { callee, span: Span::NONE };
    let roots: Vec<_> = unit.entry_point.into_iter().chain(exports).map(from_outside).collect();
    if roots.is_empty() {
        let name = &unit.names[unit.entry_point_name];
        let message = format!("the {} stage has no entry point `{name}`", unit.dialect.stage.name());
        // HLSL files are often libraries, which glslang lets through.
        match unit.dialect.is_hlsl() {
            true => problems.warning(unit, code::NO_ENTRY_POINT, Span::NONE, message),
            false => problems.error(unit, code::NO_ENTRY_POINT, Span::NONE, message),
        };
    }
    let mut states = vec![State::Unseen; unit.functions.len()];
    for &root in roots.iter().chain(&unit.global_calls) {
        follow(unit, root, Bodies::Needed, &mut states, problems);
    }
    let reached: Vec<bool> = states.iter().map(|&state| state == State::Done).collect();
    for function in unit.functions.handles().filter(|&function| unit.functions[function].is_defined) {
        follow(unit, from_outside(function), Bodies::Optional, &mut states, problems);
    }
    if !options.keep_uncalled {
        let nodes = &unit.nodes;
        unit.items.retain(|&item| !matches!(nodes[item].kind, NodeKind::Function(id) if !reached[id.index()]));
    }
}

/// Code that nothing reaches may call a function that is only declared.
#[derive(Clone, Copy, PartialEq)]
enum Bodies {
    Needed,
    Optional,
}

/// A function on the path that is being followed.
struct Visit {
    caller: FunctionId,
    calls_followed: usize,
}

/// Visits what `root` calls, depth first.
fn follow(unit: &Unit, root: CallSite, bodies: Bodies, states: &mut [State], problems: &mut Problems) {
    let mut path: Vec<Visit> = Vec::new();
    let mut next = Some(root);
    loop {
        if let Some(CallSite { callee: id, span: call }) = next {
            let function = &unit.functions[id];
            let name = &unit.names[function.name];
            match states[id.index()] {
                State::Done => {}
                State::Open => {
                    let message = format!("this call makes `{name}` recursive, which shaders cannot be");
                    problems.error(unit, code::RECURSION, call, message).other(unit, function.span, "defined here");
                }
                State::Unseen => {
                    if bodies == Bodies::Needed && !function.is_defined && function.instruction.is_none() {
                        let message = format!("`{name}` is called, but has no body");
                        problems.error(unit, code::NO_BODY, call, message).other(unit, function.span, "declared here");
                    }
                    states[id.index()] = State::Open;
                    path.push(Visit { caller: id, calls_followed: 0 });
                }
            }
        }
        let Some(Visit { caller, calls_followed }) = path.last_mut() else { return };
        next = unit.functions[*caller].calls.get(*calls_followed).copied();
        *calls_followed += 1;
        if next.is_none() {
            states[caller.index()] = State::Done;
            path.pop();
        }
    }
}
