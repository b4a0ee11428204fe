//! The rules for single operations, most of them calls of built-in functions.

use glasswing_base::Span;
use glasswing_lang::{Extension, Stage};
use glasswing_spirv::{Id, Scope, StorageClass};
use glasswing_tree::{Lowering, NodeId, Op, Parametric, Scalar, Unit};

use super::cooperative;
use crate::Emitter;

fn call_problem(unit: &Unit, op: Op, arguments: &[NodeId]) -> Option<&'static str> {
    let exceeds =
        |index: usize, most: Option<u32>| unit.constant_int(arguments[index]) > Some(most.unwrap_or(0).into());
    match op.lowering() {
        Lowering::Derivative(_) if unit[arguments[0]].ty.component() == Some(Scalar::Double) => {
            Some("Vulkan has no derivatives of doubles; convert the value to `float` first")
        }
        _ if op == Op::SetMeshOutputsEXT
            && (exceeds(0, unit.modes.vertices) || exceeds(1, unit.modes.max_primitives)) =>
        {
            Some("this is more vertices or primitives than the shader has room for")
        }
        _ => cooperative::call_problem(unit, op, arguments),
    }
}

impl Emitter<'_> {
    #[inline]
    pub(crate) fn check_call(&mut self, op: Op, arguments: &[NodeId], span: Span) {
        if self.is_strict()
            && let Some(problem) = call_problem(self.unit, op, arguments)
        {
            self.forbid(span, problem);
        }
    }

    pub(crate) fn check_parameters(&mut self, parametric: &Parametric) {
        if let Some(problem) = cooperative::type_problem(parametric).filter(|_| self.is_strict()) {
            self.forbid(self.span, problem);
        }
    }

    /// For a barrier or an atomic operation.
    pub(crate) fn check_scope(&mut self, scope: Id) {
        let is_known = |word| (Scope::Device.0..=Scope::ShaderCallKHR.0).contains(&word);
        if let Some(word) = self.constant_word(scope).filter(|&word| self.is_strict() && !is_known(word)) {
            self.forbid(self.span, format!("Vulkan has no scope numbered {}", word as i32))
                .note("use one of the `gl_Scope*` constants");
        }
    }

    /// For a load.
    #[inline]
    pub(crate) fn check_read(&mut self, pointer: Id) {
        if self.unit.dialect.stage == Stage::Mesh
            && self.storage_class_of(pointer) == StorageClass::Output
            && self.is_strict()
            && self.requests(Extension::EXT_mesh_shader)
        {
            self.forbid(self.span, "a mesh shader's outputs can be written, but not read");
        }
    }
}
