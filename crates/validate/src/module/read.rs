//! The first pass: the header, the framing of instructions, and the definition of each id.

use std::cell::Cell;

use glasswing_spirv::{AddressingModel, Capability, Class, Id, MAGIC, MemoryModel, Op, Version};

use super::order::Order;
use super::{Block, Decorations, EntryPoint, Features, Function, Holds, Import, Inst, Module, shape, within_limit};
use crate::fault::Checked;
use crate::{Code, Fault, Options};

const CODE: Code = Code::BINARY;

const HEADER_WORDS: usize = 5;

/// Our own limits, which bound the memory that a module takes. They are far above real use.
const MAX_WORDS: u32 = 1 << 25;
const MAX_INSTRUCTIONS: u32 = 6_000_000;
const MAX_BOUND: u32 = 1 << 26;

/// The steps of [`Module::spend`] that any module may take. A large one gets one more for each of its words.
const BUDGET: usize = 20_000_000;

struct Header {
    version: Version,
    bound: u32,
}

fn header(words: &[u32], options: &Options) -> Checked<Header> {
    ensure!(words.first() == Some(&MAGIC), "the file does not start with SPIR-V's magic number");
    let &[_, version, _, bound, _, ..] = words else { fail!("the file ends inside the header") };
    let (version, newest) = (Version(version), options.environment.spirv);
    ensure!(
        version == Version::new(1, version.minor()) && version <= Version::V1_6,
        "the header's version, {:#x}, is not one of SPIR-V 1.0 to 1.6",
        version.0
    );
    if version > newest {
        const CODE: Code = Code::FEATURE;
        fail!("the module is SPIR-V 1.{}, but the target takes at most 1.{}", version.minor(), newest.minor());
    }
    within_limit(words.len(), MAX_WORDS, "the number of words")?;
    within_limit(bound as usize, options.limits.id_bound.min(MAX_BOUND), "the id bound")?;
    Ok(Header { version, bound })
}

impl<'a> Module<'a> {
    pub fn read(words: &'a [u32], options: &'a Options) -> Checked<Self> {
        let Header { version, bound } = header(words, options)?;
        let mut module = Module {
            options,
            version,
            is_vulkan: options.environment.is_vulkan_from(0),
            features: Features::default(),
            storage_only: Holds::empty(),
            addressing: AddressingModel::Logical,
            memory_model: MemoryModel::Simple,
            decorations: Decorations::default(),
            entry_points: Vec::new(),
            modes: Vec::new(),
            functions: vec![Function::default()],
            blocks: vec![Block::default()],
            calls: Vec::new(),
            annotations: 0..0,
            imports: Default::default(),
            predecessors: Vec::new(),
            globals: Vec::new(),
            insts: Vec::with_capacity((words.len() / 3).min(MAX_INSTRUCTIONS as usize)),
            defs: vec![0; bound as usize],
            budget: Cell::new(BUDGET + words.len()),
        };
        module.insts.push(Inst::default());
        let mut order = Order::default();
        let mut at = HEADER_WORDS;
        while at < words.len() {
            at += module.add(words, at, &mut order).map_err(|fault| fault.at_word(at))?;
        }
        order.finish()?;
        module.annotations = order.annotations();
        module.decorations = Decorations::gather(&module, module.annotations())?;
        module.storage_only = module.features.storage_only_types();
        module.spread_stages();
        Ok(module)
    }

    /// Adds the instruction at word `at`, and gives its length.
    #[inline]
    fn add(&mut self, words: &'a [u32], at: usize, order: &mut Order) -> Checked<usize> {
        let (op, length) = (Op(words[at] & 0xffff), (words[at] >> 16) as usize);
        ensure!(length != 0, "an instruction has a length of 0");
        let Some(entry) = op.entry() else { fail!("{} is no opcode", op.0) };
        let Some(mut operands) = words.get(at + 1..at + length) else { fail!("{op:?} runs past the end of the file") };
        let outline = entry.outline();
        let mut take_id =
            |is_present: bool, what: &str| match if is_present { operands.split_off_first() } else { None } {
                Some(&id) if id != 0 => Ok(Id(id)),
                None if !is_present => Ok(Id::NONE),
                _ => fail!("{op:?} lacks its {what}"),
            };
        let (ty, result) = (take_id(outline.has_type, "result type")?, take_id(outline.has_result, "result id")?);
        let of_type = self.def(ty);
        let (shape, holds) = (of_type.shape, of_type.holds - Holds::DECLARES_TYPE);
        let mut inst = Inst { operands, op, ty, result, at: at as u32, block: 0, shape, holds };
        inst.block = order.place(self, &inst, entry.class())?;
        if inst.block == 0 {
            self.declare(&mut inst, entry.class())?;
        }
        if result.is_some() {
            self.define(result)?;
        }
        within_limit(self.insts.len(), MAX_INSTRUCTIONS, "the number of instructions")?;
        self.insts.push(inst);
        Ok(length)
    }

    #[inline]
    fn define(&mut self, id: Id) -> Checked {
        const CODE: Code = Code::ID;
        let bound = self.defs.len();
        let Some(slot) = self.defs.get_mut(id.index()) else { fail!("{id:?} is not below the id bound, {bound}") };
        ensure!(*slot == 0, "{id:?} is defined twice");
        *slot = self.insts.len() as u32;
        Ok(())
    }

    /// Takes note of an instruction outside functions.
    fn declare(&mut self, inst: &mut Inst<'a>, class: Class) -> Checked {
        match inst.op {
            Op::Capability => {
                self.features.declare(Capability(inst.word(0)));
                if self.has(Capability::Kernel) {
                    let message = "modules with the Kernel capability are not supported, only shaders";
                    return Err(Fault::new(Code::UNSUPPORTED, format_args!("{message}")));
                }
            }
            Op::Extension => self.features.declare_extension(inst.string(0)),
            Op::ExtInstImport => _ = self.imports.insert(inst.result, Import::named(&inst.string(0))),
            Op::MemoryModel => {
                self.addressing = AddressingModel(inst.word(0));
                self.memory_model = MemoryModel(inst.word(1));
            }
            Op::EntryPoint => self.entry_points.push(EntryPoint::new(*inst)),
            Op::ExecutionMode | Op::ExecutionModeId => self.modes.push(*inst),
            Op::Variable | Op::UntypedVariableKHR => self.globals.push(self.insts.len() as u32),
            op if shape::declares_type(op, class) => shape::summarize(self, inst),
            _ => {}
        }
        Ok(())
    }
}
