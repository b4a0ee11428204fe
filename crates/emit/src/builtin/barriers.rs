//! Barriers, and the scopes and semantics that atomic operations share with them.

use glasswing_lang::Stage;
use glasswing_spirv::{Capability, Id, MemorySemantics as Semantics, Op as S, Scope, operands};
use glasswing_tree::{Fenced, Op};

use super::Call;
use crate::Emitter;
use crate::builder::{Ids, ids};

fn storage_classes(fenced: Fenced) -> Semantics {
    match fenced {
        Fenced::Counters => Semantics::AtomicCounterMemory,
        Fenced::Buffers => Semantics::UniformMemory,
        Fenced::Images => Semantics::ImageMemory,
        Fenced::Shared => Semantics::WorkgroupMemory,
        Fenced::Device => Semantics::UniformMemory | Semantics::ImageMemory,
        Fenced::All => storage_classes(Fenced::Device) | Semantics::WorkgroupMemory | Semantics::AtomicCounterMemory,
    }
}

impl Emitter<'_> {
    /// A memory barrier, or with an `execution` scope a control barrier.
    pub(super) fn barrier(&mut self, call: Call<'_>, execution: Option<Scope>, scope: Scope, fenced: Fenced) -> Id {
        let instruction = if execution.is_some() { S::ControlBarrier } else { S::MemoryBarrier };
        if !call.arguments.is_empty() {
            return self.scoped_barrier(call, instruction);
        }
        let scope = if scope == Scope::Device { Scope::of_device(self.has_vulkan_memory_model()) } else { scope };
        self.fixed_barrier(instruction, execution, scope, storage_classes(fenced) | Semantics::AcquireRelease)
    }

    pub(super) fn control_barrier(&mut self, call: Call<'_>) -> Id {
        let (instruction, order) = match call.op {
            Op::ControlBarrierArrive => (S::ControlBarrierArriveEXT, Semantics::Release),
            Op::ControlBarrierWait => (S::ControlBarrierWaitEXT, Semantics::Acquire),
            _ => (S::ControlBarrier, Semantics::AcquireRelease),
        };
        if instruction != S::ControlBarrier {
            self.require(Capability::SplitBarrierEXT, "SPV_EXT_split_barrier");
        }
        let (scope, semantics) = match self.unit.dialect.stage {
            _ if !call.arguments.is_empty() => return self.scoped_barrier(call, instruction),
            Stage::TessControl if self.has_vulkan_memory_model() => (Scope::Workgroup, Semantics::OutputMemory | order),
            Stage::TessControl => (Scope::Invocation, Semantics::None),
            _ => (Scope::Workgroup, Semantics::WorkgroupMemory | order),
        };
        self.fixed_barrier(instruction, Some(Scope::Workgroup), scope, semantics)
    }

    fn fixed_barrier(&mut self, instruction: S, execution: Option<Scope>, scope: Scope, semantics: Semantics) -> Id {
        let words = execution.map(|scope| scope.0).into_iter().chain([scope.0, semantics.0]);
        let operands: Ids = words.map(|word| self.uint(word)).collect();
        self.effect(instruction, &ids(&operands));
        Id::NONE
    }

    /// The arguments are one or two scopes, and the semantics in two halves.
    fn scoped_barrier(&mut self, call: Call<'_>, instruction: S) -> Id {
        let values = self.values(call.arguments);
        let [ref scopes @ .., classes, semantics] = values[..] else { return Id::NONE };
        if let &[execution, _] = scopes {
            self.check_execution_scope(execution);
        }
        let mut operands = Ids::new();
        for &scope in scopes {
            self.require_scope(scope);
            operands.push(self.constant_word(scope).map_or(scope, |word| self.uint(word)));
        }
        operands.push(self.joined_semantics(classes, semantics));
        self.effect(instruction, &ids(&operands));
        Id::NONE
    }

    pub(super) fn require_scope(&mut self, scope: Id) {
        self.check_scope(scope);
        match self.constant_word(scope).map(Scope) {
            Some(Scope::QueueFamily) => self.require_memory_model(),
            Some(Scope::Device) if self.has_vulkan_memory_model() => {
                self.capability(Capability::VulkanMemoryModelDeviceScope);
            }
            _ => {}
        }
    }

    /// GLSL states the storage classes apart from the other semantics.
    pub(super) fn joined_semantics(&mut self, classes: Id, semantics: Id) -> Id {
        let (Some(classes), Some(semantics)) = (self.constant_word(classes), self.constant_word(semantics)) else {
            let outer = std::mem::replace(&mut self.specializing, true);
            let joined = self.op(S::BitwiseOr, self.type_of(classes), &operands![classes, semantics]);
            self.specializing = outer;
            self.check_fixed(joined);
            return joined;
        };
        let of_model =
            Semantics::MakeAvailable | Semantics::MakeVisible | Semantics::OutputMemory | Semantics::Volatile;
        if (classes | semantics) & of_model.0 != 0 {
            self.require_memory_model();
        }
        self.uint(classes | semantics)
    }
}
