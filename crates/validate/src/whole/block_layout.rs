//! Offsets and strides in buffers: that they are there, aligned, and free of overlaps.
//!
//! Each type is measured once for each set of rules, after the types inside it.

use glasswing_spirv::{Capability, Decoration, Id, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Code;
use crate::fault::Checked;
use crate::module::{Form, Inst, Module};

const CODE: Code = Code::LAYOUT;

/// The size of a `vec4`: what the extended rules round up to, and what a vector must not straddle.
const VECTOR_BYTES: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rules {
    /// The decorations must be there, whatever their values.
    Unchecked,
    Scalar,
    /// As std430.
    Base,
    /// As std140.
    Extended,
}

#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

/// How a member lays out the matrices in it.
#[derive(Clone, Copy)]
struct Matrices {
    stride: Option<u32>,
    is_row_major: bool,
    is_column_major: bool,
}

struct Member {
    index: usize,
    ty: Id,
    offset: u64,
    extent: Extent,
}

struct Checker<'m> {
    module: &'m Module<'m>,
    is_relaxed: bool,
    structures: FxHashMap<(Id, Rules), Extent>,
}

pub fn check(module: &Module) -> Checked {
    let is_relaxed = module.options.block_layout.relaxed || module.options.environment.is_vulkan_from(1);
    let mut checker = Checker { module, is_relaxed, structures: FxHashMap::default() };
    for variable in module.global_variables() {
        let (storage, block) = (StorageClass(variable.word(0)), module.without_arrays(module.data_type(variable))?);
        // spirv-val leaves shader records alone, so modules in use may lay them out in any way.
        let is_checked = module.has_explicit_layout(storage) && storage != StorageClass::ShaderRecordBufferKHR;
        if is_checked && module.is_block(block) {
            checker.measure(block, rules_of(module, storage, block)).map_err(|fault| fault.at(variable))?;
        }
    }
    if module.has(Capability::PhysicalStorageBufferAddresses) || module.has(Capability::UntypedPointersKHR) {
        let mut seen = FxHashSet::default();
        for (inst, storage, ty) in module.insts().iter().filter_map(|inst| reached_through_pointer(module, inst)) {
            if seen.insert((storage, ty.result)) {
                checker.check_pointee(ty, rules_of(module, storage, ty)).map_err(|fault| fault.at(inst))?;
            }
        }
    }
    Ok(())
}

/// The type that `inst` sees in a buffer that no variable of that type stands for.
fn reached_through_pointer<'m>(
    module: &'m Module,
    inst: &'m Inst,
) -> Option<(&'m Inst<'m>, StorageClass, &'m Inst<'m>)> {
    let is_heap = |storage| storage == StorageClass::UniformConstant && module.has(Capability::DescriptorHeapEXT);
    let storage = inst.shape.storage().filter(|&storage| module.has_explicit_layout(storage) || is_heap(storage))?;
    let ty = match inst.op {
        Op::TypePointer if storage == StorageClass::PhysicalStorageBuffer => module.operand(inst, 1),
        Op::BufferPointerEXT => module.pointee(inst),
        _ if inst.is_untyped_access_chain() => module.operand(inst, 0),
        _ => return None,
    };
    (ty.op == Op::TypeStruct || ty.is_array_type()).then_some((inst, storage, ty))
}

fn rules_of(module: &Module, storage: StorageClass, block: &Inst) -> Rules {
    let options = module.options.block_layout;
    let is_uniform = storage == StorageClass::Uniform && !module.decorations.has(block.result, Decoration::BufferBlock);
    let is_scalar = if storage == StorageClass::Workgroup { options.scalar_workgroups } else { options.scalar };
    match () {
        () if options.skip || !module.is_vulkan => Rules::Unchecked,
        () if is_scalar => Rules::Scalar,
        () if is_uniform && !options.standard_uniforms => Rules::Extended,
        () => Rules::Base,
    }
}

impl Rules {
    fn vector(self, bytes: u64, count: u64) -> Extent {
        let alignment = if self == Rules::Scalar { bytes } else { bytes * count.clamp(1, 4).next_power_of_two() };
        Extent { size: bytes * count, alignment }
    }

    /// The alignment of an array, a matrix or a structure whose parts have this one.
    fn aggregate(self, alignment: u64) -> u64 {
        if self == Rules::Extended { alignment.max(VECTOR_BYTES) } else { alignment }
    }

    fn name(self) -> &'static str {
        match self {
            Rules::Unchecked | Rules::Scalar => "scalar",
            Rules::Base => "storage buffer",
            Rules::Extended => "uniform buffer",
        }
    }

    /// Checks the step between the elements of an array, or the vectors of a matrix.
    fn check_stride(self, stride: u32, part: Extent, what: &str) -> Checked {
        let (stride, alignment, rules) = (u64::from(stride), self.aggregate(part.alignment), self.name());
        ensure!(stride != 0, "the stride of {what} cannot be 0");
        if self != Rules::Unchecked {
            ensure!(
                stride % alignment == 0,
                "under the {rules} rules, the stride of {what}, {stride}, must be a multiple of {alignment}"
            );
            ensure!(
                stride >= part.size,
                "the stride of {what}, {stride}, is less than the {} bytes of each part",
                part.size
            );
        }
        Ok(())
    }
}

impl Checker<'_> {
    /// Checks a structure, or an array that no member lays out.
    fn check_pointee(&mut self, ty: &Inst, rules: Rules) -> Checked {
        let inner = self.module.without_arrays(ty)?;
        if inner.op == Op::TypeStruct {
            self.measure(inner, rules)?;
        }
        self.extent(ty, None, rules).map(drop)
    }

    /// Checks the structure `root`, and each structure inside it first.
    fn measure(&mut self, root: &Inst, rules: Rules) -> Checked {
        let module = self.module;
        let mut pending = vec![(root.result, false)];
        while let Some((id, has_parts)) = pending.pop() {
            if self.structures.contains_key(&(id, rules)) {
                continue;
            }
            let ty = module.def(id);
            if has_parts {
                let extent = self.structure(ty, rules).map_err(|fault| fault.at(ty))?;
                self.structures.insert((id, rules), extent);
                continue;
            }
            pending.push((id, true));
            for member in ty.ids_from(0) {
                let inner = module.without_arrays(module.def(member))?;
                if inner.op == Op::TypeStruct {
                    pending.push((inner.result, false));
                }
            }
        }
        Ok(())
    }

    fn structure(&self, ty: &Inst, rules: Rules) -> Checked<Extent> {
        let mut members = Vec::with_capacity(ty.len());
        let mut alignment = 1;
        for (index, member) in ty.ids_from(0).enumerate() {
            let value = |decoration| self.module.decorations.member_value(ty.result, index, decoration);
            let has_matrices = self.module.without_arrays(self.module.def(member))?.op == Op::TypeMatrix;
            let matrices = has_matrices.then(|| Matrices {
                stride: value(Decoration::MatrixStride),
                is_row_major: value(Decoration::RowMajor).is_some(),
                is_column_major: value(Decoration::ColMajor).is_some(),
            });
            let extent = self.extent(self.module.def(member), matrices, rules)?;
            alignment = alignment.max(extent.alignment);
            match value(Decoration::Offset) {
                Some(offset) => members.push(Member { index, ty: member, offset: offset.into(), extent }),
                None => ensure!(
                    value(Decoration::OffsetIdEXT).is_some(),
                    "member {index} is in a buffer, and needs an Offset"
                ),
            }
        }
        members.sort_by_key(|member| member.offset);
        let (mut free, mut size) = (0, 0);
        for member in members.iter().filter(|_| rules != Rules::Unchecked) {
            free = self.place(member, free, rules)?;
            size = member.offset.saturating_add(member.extent.size);
        }
        Ok(Extent { size, alignment: rules.aggregate(alignment) })
    }

    /// Checks a member's offset against `free`, the first byte that it may take. Gives that for the next.
    fn place(&self, member: &Member, free: u64, rules: Rules) -> Checked<u64> {
        let &Member { index, offset, extent: Extent { size, mut alignment }, .. } = member;
        let (shape, name) = (self.module.def(member.ty).shape, rules.name());
        let end = offset.saturating_add(size);
        if shape.is_vector() && self.is_relaxed && rules != Rules::Scalar {
            alignment = u64::from(shape.width).div_ceil(8);
            let straddles = if size <= VECTOR_BYTES {
                offset / VECTOR_BYTES != (end - 1) / VECTOR_BYTES
            } else {
                offset % VECTOR_BYTES != 0
            };
            ensure!(
                !straddles,
                "under the relaxed {name} rules, member {index} at offset {offset} cannot straddle 16 bytes"
            );
        }
        ensure!(
            offset % alignment == 0,
            "under the {name} rules, the offset of member {index}, {offset}, must be a multiple of {alignment}"
        );
        ensure!(
            offset >= free,
            "member {index} at offset {offset} overlaps the one before it, which takes up to {free}"
        );
        let is_padded = rules != Rules::Scalar && matches!(shape.form, Form::Other | Form::Matrix);
        Ok(if is_padded { end.checked_next_multiple_of(alignment).unwrap_or(end) } else { end })
    }

    /// The extent of a member's type. Any structure in it has been measured.
    fn extent(&self, ty: &Inst, matrices: Option<Matrices>, rules: Rules) -> Checked<Extent> {
        let module = self.module;
        let (mut arrays, mut inner) = (Vec::new(), ty);
        while inner.is_array_type() {
            arrays.push(inner);
            inner = module.operand(inner, 0);
        }
        let mut extent = self.element_extent(inner, matrices, rules)?;
        for array in arrays.into_iter().rev() {
            let alignment = rules.aggregate(extent.alignment);
            let Some(stride) = module.decorations.value(array.result, Decoration::ArrayStride) else {
                let may_lack =
                    module.decorations.has(array.result, Decoration::ArrayStrideIdEXT) || module.is_block(inner);
                ensure!(may_lack, "the array {:?} is in a buffer, and needs an ArrayStride", array.result);
                continue;
            };
            rules.check_stride(stride, extent, "an array").map_err(|fault| fault.at(array))?;
            let before_last = module.array_length(array).map(|length| (length - 1).saturating_mul(stride.into()));
            extent = Extent { size: before_last.map_or(0, |bytes| bytes.saturating_add(extent.size)), alignment };
        }
        Ok(extent)
    }

    fn element_extent(&self, ty: &Inst, matrices: Option<Matrices>, rules: Rules) -> Checked<Extent> {
        let (shape, bytes) = (ty.shape, u64::from(ty.shape.width).div_ceil(8).max(1));
        Ok(match (shape.form, matrices) {
            (Form::Scalar | Form::Vector, _) => rules.vector(bytes, shape.count.max(1).into()),
            (Form::Pointer, _) => Extent { size: 8, alignment: 8 },
            (_, Some(Matrices { stride, is_row_major, is_column_major })) => {
                ensure!(is_row_major || is_column_major, "a matrix in a buffer must be RowMajor or ColMajor");
                let Some(stride) = stride else { fail!("a matrix in a buffer needs a MatrixStride") };
                let (columns, rows) = (u64::from(shape.count), u64::from(shape.rows));
                let (vectors, length) = if is_row_major { (rows, columns) } else { (columns, rows) };
                let vector = rules.vector(bytes, length);
                rules.check_stride(stride, vector, "a matrix")?;
                Extent {
                    size: (vectors - 1) * u64::from(stride) + vector.size,
                    alignment: rules.aggregate(vector.alignment),
                }
            }
            // The size of a descriptor is the device's to say.
            _ => self.structures.get(&(ty.result, rules)).copied().unwrap_or(Extent { size: 0, alignment: 1 }),
        })
    }
}
