//! Which scopes a barrier or an atomic operation may have in which stage.

use glasswing_base::{Diagnostics, Span};
use glasswing_lang::{Dialect, Stage, Stages};
use glasswing_spirv::{Capability, InstId, MemorySemantics, Module, Op, Scope, Version};

use crate::code;

const WITH_GROUPS: Stages = Stages::of(&[Stage::Compute, Stage::Task, Stage::Mesh, Stage::TessControl]);

/// Before Vulkan 1.1, only a module with one of these has subgroups.
const SUBGROUP_CAPABILITIES: [Capability; 3] =
    [Capability::SubgroupBallotKHR, Capability::SubgroupVoteKHR, Capability::GroupNonUniform];

/// The constant operands of a barrier or an atomic operation.
struct Synchronization {
    is_control_barrier: bool,
    execution: Option<Scope>,
    memory: Option<Scope>,
    semantics: Option<u32>,
}

struct Problem {
    message: String,
    advice: &'static str,
}

/// Reports the first instruction whose scopes the target forbids.
pub(crate) fn check_scopes(module: &Module, dialect: &Dialect, diagnostics: &mut Diagnostics) {
    let insts = module.functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.insts);
    for &inst in insts {
        if let Some(Problem { message, advice }) =
            synchronization(module, inst).and_then(|it| it.problem(module, dialect))
        {
            let span = Span::new(module[inst].location, module[inst].location + 1);
            diagnostics.error(code::FORBIDDEN_BY_TARGET, span, message).note(advice);
            return;
        }
    }
}

fn synchronization(module: &Module, inst: InstId) -> Option<Synchronization> {
    let op = module[inst].op;
    let is_control_barrier = matches!(op, Op::ControlBarrier | Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT);
    let is_atomic = (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT);
    if !is_control_barrier && !is_atomic && op != Op::MemoryBarrier {
        return None;
    }
    let constant = |at: usize| {
        let id = module.operands(inst).get(at)?.id();
        module.operands_of(id).first().filter(|_| module.op_of(id) == Op::Constant).map(|value| value.word())
    };
    let memory_at = usize::from(op != Op::MemoryBarrier);
    Some(Synchronization {
        is_control_barrier,
        execution: constant(0).filter(|_| is_control_barrier).map(Scope),
        memory: constant(memory_at).map(Scope),
        semantics: constant(memory_at + 1),
    })
}

impl Synchronization {
    fn problem(&self, module: &Module, dialect: &Dialect) -> Option<Problem> {
        let stage = dialect.stage;
        let problem = |message: &str, advice| Some(Problem { message: message.to_owned(), advice });
        let lacks = |what: &str, advice| problem(&format!("a {} shader has no {what}", stage.name()), advice);
        let (has_group, is_before_1_3) = (WITH_GROUPS.contains(stage), module.version < Version::V1_3);
        let orders = MemorySemantics::Acquire | MemorySemantics::Release | MemorySemantics::AcquireRelease;
        let cannot_wait = self.is_control_barrier && !has_group && is_before_1_3;
        if !dialect.is_vulkan() {
            return cannot_wait
                .then(|| lacks("barrier that waits in OpenGL", "use a barrier that only orders memory"))?;
        }
        match self.memory? {
            _ if self.execution == Some(Scope::Workgroup) && !has_group => {
                lacks("group to wait for", "use a barrier that only orders memory")
            }
            _ if cannot_wait => {
                lacks("barrier that waits in Vulkan 1.0", "set the target environment to `vulkan1.1` or later")
            }
            Scope::Workgroup if !has_group => lacks("group that shares memory", "use the scope of the device"),
            Scope::Workgroup
                if stage == Stage::TessControl && !module.has_capability(Capability::VulkanMemoryModel) =>
            {
                lacks("group that shares memory", "only Vulkan's memory model gives it one")
            }
            Scope::ShaderCallKHR if !Stages::RAY_TRACING.contains(stage) => {
                lacks("shader calls", "only the stages of ray tracing have that scope")
            }
            Scope::Subgroup if is_before_1_3 && !SUBGROUP_CAPABILITIES.iter().any(|&it| module.has_capability(it)) => {
                problem("Vulkan 1.0 has no subgroup scope", "set the target environment to `vulkan1.1` or later")
            }
            Scope::Invocation if self.semantics? & orders.0 != 0 => {
                problem("one invocation has nothing to acquire or release", "use a wider scope")
            }
            _ => None,
        }
    }
}
