//! The rules for single operations, most of them calls of built-in functions.

use glasswing_lang::{Extension, Stage};
use glasswing_spirv::{Id, Scope, StorageClass};
use glasswing_tree::{Contents, Lowering, NodeId, Op, Parametric, Scalar, Unit};

use super::cooperative;
use crate::Emitter;

fn call_problem(unit: &Unit, node: NodeId, op: Op, arguments: &[NodeId]) -> Option<&'static str> {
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
        _ if op == Op::BitwiseNot && unit.types.contents(unit[node].ty).contains(Contents::COOPERATIVE_MATRIX) => {
            Some("a cooperative matrix has no bitwise operations")
        }
        _ => cooperative::call_problem(unit, unit[node].ty, op, arguments),
    }
}

impl Emitter<'_> {
    #[inline]
    pub(crate) fn check_operation(&mut self, node: NodeId, op: Op, arguments: &[NodeId]) {
        if self.is_strict()
            && let Some(problem) = call_problem(self.unit, node, op, arguments)
        {
            self.forbid(self.unit[node].span, problem);
        }
    }

    pub(crate) fn check_parameters(&mut self, parametric: &Parametric) {
        if let Some(problem) = cooperative::type_problem(parametric).filter(|_| self.is_strict()) {
            self.forbid(self.span, problem);
        }
    }

    /// For a barrier or an atomic operation.
    pub(crate) fn check_scope(&mut self, scope: Id) {
        let (target, widest) =
            if self.unit.dialect.is_vulkan() { ("Vulkan", Scope::Device) } else { ("OpenGL", Scope::CrossDevice) };
        let is_known = |word| (widest.0..=Scope::ShaderCallKHR.0).contains(&word);
        if let Some(word) = self.constant_word(scope).filter(|&word| self.options.strict && !is_known(word)) {
            self.forbid(self.span, format!("{target} has no scope numbered {}", word as i32))
                .note("use one of the `gl_Scope*` constants");
        }
        self.check_fixed(scope);
        self.has_scopes = true;
    }

    /// For the whole module. HLSL waits until it is legalized, since a branch that is never taken may hold anything.
    pub(crate) fn check_scopes_in_stage(&mut self) {
        if self.has_scopes && self.options.strict && !self.unit.dialect.is_hlsl() {
            super::check_scopes(&self.module, &self.unit.dialect, self.diagnostics);
        }
    }

    /// For the invocations that a barrier waits for.
    pub(crate) fn check_execution_scope(&mut self, scope: Id) {
        let scope = self.constant_word(scope).filter(|_| self.is_strict()).map(Scope);
        if scope.is_some_and(|scope| scope != Scope::Workgroup && scope != Scope::Subgroup) {
            self.forbid(self.span, "a barrier waits for `gl_ScopeSubgroup` or `gl_ScopeWorkgroup`");
        }
    }

    /// For a scope or for semantics. Only NVIDIA's cooperative matrices lift this rule.
    pub(crate) fn check_fixed(&mut self, value: Id) {
        if self.options.strict
            && self.constant_word(value).is_none()
            && !self.requests(Extension::NV_cooperative_matrix)
        {
            self.forbid(self.span, "a scope or semantics must be a constant, and not a specialization constant");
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
