//! The logical layout: the order of a module's sections, and of the parts of a function.

use std::ops::Range;

use glasswing_spirv::{Class, DebugInfo, Kind, Op, StorageClass};

use super::{Block, Function, Inst, Module, shape, within_limit};
use crate::Code;
use crate::fault::Checked;

const CODE: Code = Code::ORDER;

/// Our own limit, which bounds the memory for control flow.
const MAX_BLOCKS: u32 = 2_000_000;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    #[default]
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    SamplerAddressing,
    EntryPoints,
    Modes,
    Sources,
    Names,
    Processes,
    Annotations,
    Globals,
    Functions,
}

impl Section {
    /// The section of an instruction that can never be in a function.
    #[inline]
    fn of(op: Op, class: Class) -> Option<Self> {
        Some(match op {
            Op::Capability => Self::Capabilities,
            Op::Extension => Self::Extensions,
            Op::ExtInstImport => Self::Imports,
            Op::MemoryModel => Self::MemoryModel,
            Op::SamplerImageAddressingModeNV => Self::SamplerAddressing,
            Op::EntryPoint => Self::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Self::Modes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Self::Sources,
            Op::Name | Op::MemberName => Self::Names,
            Op::ModuleProcessed => Self::Processes,
            Op::TypeForwardPointer | Op::ConstantStringAMDX | Op::SpecConstantStringAMDX | Op::ConstantSizeOfEXT => {
                Self::Globals
            }
            _ if class == Class::Annotation => Self::Annotations,
            _ if class == Class::ConstantCreation || shape::declares_type(op, class) => Self::Globals,
            _ => return None,
        })
    }

    fn contents(self) -> &'static str {
        match self {
            Self::Capabilities => "capabilities",
            Self::Extensions => "extensions",
            Self::Imports => "imports",
            Self::MemoryModel | Self::SamplerAddressing => "memory model",
            Self::EntryPoints => "entry points",
            Self::Modes => "execution modes",
            Self::Sources => "strings and sources",
            Self::Names => "names",
            Self::Processes => "list of processes",
            Self::Annotations => "decorations",
            Self::Globals => "types, constants and global variables",
            Self::Functions => "functions",
        }
    }
}

/// Where in a function the next instruction falls.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Part {
    #[default]
    Outside,
    Parameters,
    /// The start of the first block.
    Variables,
    /// The start of any other block.
    Phis,
    Body,
    /// After a merge instruction, which is this one.
    Merge(Op),
    BetweenBlocks,
}

#[derive(Default)]
pub(super) struct Order {
    section: Section,
    part: Part,
    has_memory_model: bool,
    has_definition: bool,
    local_variables: usize,
    annotations: Range<usize>,
}

impl Order {
    /// The indexes of the annotations among the instructions.
    pub fn annotations(&self) -> Range<usize> {
        self.annotations.clone()
    }

    pub fn finish(&self) -> Checked {
        ensure!(self.has_memory_model, "the module has no OpMemoryModel");
        ensure!(self.part == Part::Outside, "the last function has no OpFunctionEnd");
        Ok(())
    }

    /// Checks that `inst` may come next, and gives its block.
    #[inline]
    pub fn place(&mut self, module: &mut Module, inst: &Inst, class: Class) -> Checked<u32> {
        if let Some(section) = Section::of(inst.op, class) {
            self.enter(section, module, inst)?;
            return Ok(0);
        }
        match self.part {
            Part::Outside if inst.op == Op::Function => self.open_function(module, inst)?,
            Part::Outside => return self.outside_functions(module, inst, class).map(|()| 0),
            Part::Parameters | Part::BetweenBlocks => self.between_blocks(module, inst)?,
            _ => self.in_block(module, inst)?,
        }
        Ok(module.blocks.len() as u32 - 1)
    }

    fn enter(&mut self, section: Section, module: &Module, inst: &Inst) -> Checked {
        let op = inst.op;
        ensure!(section >= self.section, "{op:?} must come before the {}", self.section.contents());
        if section == Section::MemoryModel {
            ensure!(!self.has_memory_model, "a module has only one OpMemoryModel");
            self.has_memory_model = true;
        }
        ensure!(section < Section::MemoryModel || self.has_memory_model, "OpMemoryModel must come before {op:?}");
        if section == Section::Annotations {
            let start = if self.section == section { self.annotations.start } else { module.insts.len() };
            self.annotations = start..module.insts.len() + 1;
        }
        self.section = section;
        Ok(())
    }

    fn outside_functions(&mut self, module: &Module, inst: &Inst, class: Class) -> Checked {
        let op = inst.op;
        if class == Class::Graph {
            const CODE: Code = Code::UNSUPPORTED;
            fail!("graphs are not supported, only shaders");
        }
        match op {
            Op::Line | Op::NoLine => self.enter(self.section.max(Section::Globals), module, inst),
            Op::Variable | Op::UntypedVariableKHR | Op::Undef | Op::PoisonKHR => {
                self.enter(Section::Globals, module, inst)
            }
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                ensure!(is_non_semantic(module, inst), "only a non-semantic {op:?} can be outside a function");
                ensure!(
                    debug_place(module, inst) != Some(Place::Function),
                    "this debug instruction must be in a function"
                );
                ensure!(self.section >= Section::Globals, "{op:?} must come after its result type");
                Ok(())
            }
            _ => fail!("{op:?} must be in a function"),
        }
    }

    fn open_function(&mut self, module: &mut Module, inst: &Inst) -> Checked {
        self.enter(Section::Functions, module, inst)?;
        module.blocks.push(Block { function: module.functions.len() as u32, ..Block::default() });
        let (def, block, call) = (module.insts.len() as u32, module.blocks.len() as u32, module.calls.len() as u32);
        module.functions.push(Function { def, blocks: block..block, calls: call..call, ..Function::default() });
        self.part = Part::Parameters;
        self.local_variables = 0;
        Ok(())
    }

    fn between_blocks(&mut self, module: &mut Module, inst: &Inst) -> Checked {
        let is_first = self.part == Part::Parameters;
        let function = module.functions.len() - 1;
        match inst.op {
            Op::Line | Op::NoLine => {}
            Op::ExtInst if is_non_semantic(module, inst) && debug_place(module, inst) != Some(Place::Globals) => {}
            Op::FunctionParameter if is_first => {}
            Op::Label => {
                within_limit(module.blocks.len(), MAX_BLOCKS, "the number of blocks")?;
                let label = module.insts.len() as u32;
                module.blocks.push(Block { function: function as u32, label, ..Block::default() });
                self.part = if is_first { Part::Variables } else { Part::Phis };
                self.has_definition = true;
            }
            Op::FunctionEnd => {
                ensure!(!is_first || !self.has_definition, "a function without a body must come before those with one");
                module.functions[function].blocks.end = module.blocks.len() as u32;
                module.functions[function].calls.end = module.calls.len() as u32;
                self.part = Part::Outside;
            }
            Op::Function => fail!("a function starts before the last has its OpFunctionEnd"),
            op => fail!("{op:?} must be in a block, which starts with an OpLabel"),
        }
        Ok(())
    }

    #[inline]
    fn in_block(&mut self, module: &mut Module, inst: &Inst) -> Checked {
        let op = inst.op;
        if let Part::Merge(merge) = self.part {
            let other = if merge == Op::LoopMerge { Op::Branch } else { Op::Switch };
            ensure!(
                op == Op::BranchConditional || op == other,
                "{merge:?} must come right before an OpBranchConditional or an {other:?}"
            );
        }
        match op {
            Op::Line | Op::NoLine => {}
            Op::Variable | Op::UntypedVariableKHR => {
                ensure!(
                    StorageClass(inst.word(0)) == StorageClass::Function,
                    "a variable in a function must have Function storage"
                );
                ensure!(self.part == Part::Variables, "variables must be at the start of a function's first block");
                self.local_variables += 1;
                within_limit(self.local_variables, module.options.limits.local_variables, "the number of variables")?;
            }
            Op::Phi => ensure!(self.part == Part::Phis, "OpPhi must be at the start of a block other than the first"),
            Op::LoopMerge | Op::SelectionMerge => self.part = Part::Merge(op),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => match debug_place(module, inst) {
                Some(Place::Globals) => fail!("this debug instruction must be among the types and constants"),
                Some(Place::Function) => {}
                None if module.import_of(inst).is_some_and(|import| import.is_old_debug) => {}
                None => self.part = Part::Body,
            },
            Op::Label | Op::FunctionEnd | Op::Function => fail!("the block before {op:?} has no terminator"),
            Op::FunctionParameter => fail!("parameters must come right after their OpFunction"),
            Op::FunctionCall => {
                module.calls.push(inst.id(0));
                self.part = Part::Body;
            }
            _ if op.is_terminator() => {
                let block = module.blocks.len() - 1;
                module.blocks[block].last = module.insts.len() as u32;
                self.part = Part::BetweenBlocks;
            }
            _ => self.part = Part::Body,
        }
        Ok(())
    }
}

fn is_non_semantic(module: &Module, inst: &Inst) -> bool {
    module.import_of(inst).is_some_and(|import| import.is_non_semantic || import.is_old_debug)
}

#[derive(PartialEq, Eq)]
enum Place {
    Globals,
    Function,
}

/// Where an extended instruction belongs, if it is one of the debug information.
fn debug_place(module: &Module, inst: &Inst) -> Option<Place> {
    (module.import_of(inst)?.kind == Some(Kind::DebugInfo)).then(|| match DebugInfo(inst.word(1)) {
        DebugInfo::DebugScope
        | DebugInfo::DebugNoScope
        | DebugInfo::DebugDeclare
        | DebugInfo::DebugValue
        | DebugInfo::DebugLine
        | DebugInfo::DebugNoLine
        | DebugInfo::DebugFunctionDefinition => Place::Function,
        _ => Place::Globals,
    })
}
