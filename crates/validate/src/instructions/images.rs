//! Image types, and the instructions that sample, read, write and ask about images.

use glasswing_spirv::{Capability, Decoration, Dim, GatherModes, Id, ImageFormat, Op, StorageClass, Version};

use super::image_operands;
use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module, Scalar, Shape, Stages};
use crate::signature::{F32, FLOATS, I32, INT, INTS, NUMBERS, Pattern, Want};

pub(super) const CODE: Code = Code::IMAGE;

/// The values of an image type's `Sampled` operand.
const FOR_SAMPLING: u32 = 1;
const FOR_STORAGE: u32 = 2;

#[derive(Clone, Copy)]
pub struct Image {
    pub ty: Id,
    pub sampled_type: Id,
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub sampled: u32,
    pub format: ImageFormat,
}

impl Image {
    fn declared_by(ty: &Inst) -> Self {
        Self {
            ty: ty.result,
            sampled_type: ty.id(0),
            dim: Dim(ty.word(1)),
            is_arrayed: ty.word(3) != 0,
            is_multisampled: ty.word(4) != 0,
            sampled: ty.word(5),
            format: ImageFormat(ty.word(6)),
        }
    }

    /// The image of the first operand of `inst`, whose type `wanted` must declare.
    fn of(module: &Module, inst: &Inst, wanted: Op) -> Checked<Self> {
        let value = module.operand(inst, 0);
        module.expect(inst, value, Want::Object(wanted), "image")?;
        let ty = module.type_of(value);
        Ok(Self::declared_by(if wanted == Op::TypeSampledImage { module.operand(ty, 0) } else { ty }))
    }

    /// The coordinates within one layer.
    pub fn axes(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    pub fn has_levels(&self) -> bool {
        matches!(self.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube)
    }

    /// The coordinates of a storage texel. A cube's face and layer share one.
    fn texel_axes(&self) -> u32 {
        self.axes() + u32::from(self.is_arrayed && self.dim != Dim::Cube)
    }
}

/// What an instruction does with texels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    SampleImplicit,
    SampleExplicit,
    Gather,
    Fetch,
    Read,
    Write,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub action: Action,
    compares: bool,
    projects: bool,
    is_sparse: bool,
}

impl Access {
    fn of(op: Op) -> Option<Self> {
        let is_sparse =
            (Op::ImageSparseSampleImplicitLod..=Op::ImageSparseDrefGather).contains(&op) || op == Op::ImageSparseRead;
        let (action, compares, projects) = match op {
            Op::ImageSampleImplicitLod | Op::ImageSparseSampleImplicitLod => (Action::SampleImplicit, false, false),
            Op::ImageSampleExplicitLod | Op::ImageSparseSampleExplicitLod => (Action::SampleExplicit, false, false),
            Op::ImageSampleDrefImplicitLod | Op::ImageSparseSampleDrefImplicitLod => {
                (Action::SampleImplicit, true, false)
            }
            Op::ImageSampleDrefExplicitLod | Op::ImageSparseSampleDrefExplicitLod => {
                (Action::SampleExplicit, true, false)
            }
            Op::ImageSampleProjImplicitLod => (Action::SampleImplicit, false, true),
            Op::ImageSampleProjExplicitLod => (Action::SampleExplicit, false, true),
            Op::ImageSampleProjDrefImplicitLod => (Action::SampleImplicit, true, true),
            Op::ImageSampleProjDrefExplicitLod => (Action::SampleExplicit, true, true),
            Op::ImageGather | Op::ImageSparseGather | Op::ImageGatherQCOM => (Action::Gather, false, false),
            Op::ImageDrefGather | Op::ImageSparseDrefGather => (Action::Gather, true, false),
            Op::ImageFetch | Op::ImageSparseFetch => (Action::Fetch, false, false),
            Op::ImageRead | Op::ImageSparseRead => (Action::Read, false, false),
            Op::ImageWrite => (Action::Write, false, false),
            _ => return None,
        };
        Some(Self { action, compares, projects, is_sparse })
    }
}

pub fn image_type(module: &Module, inst: &Inst) -> Checked {
    let (image, texel) = (Image::declared_by(inst), module.operand(inst, 0));
    let shape = texel.shape;
    let is_number = texel.is_type() && shape.is_scalar() && shape.is_number();
    ensure!(is_number || texel.op == Op::TypeVoid, "an image's sampled type must be an integer, a float or void");
    ensure!(inst.word(2) <= 2 && inst.word(5) <= 2, "an image's Depth and Sampled are 0, 1 or 2");
    ensure!(inst.word(3) <= 1 && inst.word(4) <= 1, "an image's Arrayed and MS are 0 or 1");
    if shape.is_int() && shape.width == 64 {
        module.needs(Capability::Int64ImageEXT, "an image of 64-bit integers")?;
    }
    if matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) {
        ensure!(image.sampled == FOR_STORAGE, "a {:?} image must have Sampled 2", image.dim);
        ensure!(image.format == ImageFormat::Unknown, "a {:?} image cannot have a format", image.dim);
    } else if image.is_multisampled && image.sampled == FOR_STORAGE {
        module.needs(Capability::StorageImageMultisample, "a multisampled storage image")?;
    }
    if module.is_vulkan { vulkan_image_type(module, &image, shape) } else { Ok(()) }
}

fn vulkan_image_type(module: &Module, image: &Image, texel: Shape) -> Checked {
    let is_half = (texel.scalar, texel.width) == (Scalar::Float, 16) && module.has(Capability::Float16ImageAMD);
    ensure!(
        texel.width == 32 || (texel.is_int() && texel.width == 64) || is_half,
        ["OpTypeImage-04656"],
        "an image's sampled type must be a 32-bit number or a 64-bit integer"
    );
    ensure!(image.sampled != 0, ["OpTypeImage-04657"], "an image must be for sampling (1) or for storage (2)");
    ensure!(
        image.dim != Dim::SubpassData || !image.is_arrayed,
        ["OpTypeImage-06214"],
        "a subpass input cannot be arrayed"
    );
    ensure!(image.dim != Dim::Rect, ["OpTypeImage-09638"], "Vulkan has no rectangle images");
    let format = image.format;
    let (is_int, is_wide) = (format >= ImageFormat::Rgba32i, format >= ImageFormat::R64ui);
    ensure!(
        format == ImageFormat::Unknown || (is_int == texel.is_int() && is_wide == (texel.width == 64)),
        ["Image-04965"],
        "the format {format:?} does not fit a sampled type that is {texel}"
    );
    Ok(())
}

pub fn sampled_image_type(module: &Module, inst: &Inst) -> Checked {
    let ty = module.operand(inst, 0);
    ensure!(ty.op == Op::TypeImage, "{:?} is not an image type", ty.result);
    let image = Image::declared_by(ty);
    let vuid = if module.is_vulkan { "OpTypeSampledImage-06671" } else { "" };
    ensure!(image.sampled != FOR_STORAGE, [vuid], "a storage image cannot be sampled");
    ensure!(
        image.dim != Dim::Buffer || module.version < Version::V1_6,
        "from SPIR-V 1.6, a buffer cannot be a sampled image"
    );
    Ok(())
}

pub fn check(module: &Module, inst: &Inst) -> Checked {
    match inst.op {
        Op::SampledImage => combine(module, inst),
        Op::Image => {
            let image = Image::of(module, inst, Op::TypeSampledImage)?;
            ensure!(image.ty == inst.ty, "the result type must be the sampled image's image type, {:?}", image.ty);
            Ok(())
        }
        Op::ImageTexelPointer => texel_pointer(module, inst, module.pointee(module.operand(inst, 0)), 1),
        Op::UntypedImageTexelPointerEXT => texel_pointer(module, inst, module.operand(inst, 0), 2),
        Op::ImageQuerySizeLod | Op::ImageQuerySize => query_size(module, inst),
        Op::ImageQueryLod | Op::ImageQueryLevels | Op::ImageQuerySamples => query(module, inst),
        Op::ImageSampleWeightedQCOM => needs_decoration(module, module.operand(inst, 2), Decoration::WeightTextureQCOM),
        Op::ImageBlockMatchSSDQCOM
        | Op::ImageBlockMatchSADQCOM
        | Op::ImageBlockMatchWindowSSDQCOM
        | Op::ImageBlockMatchWindowSADQCOM
        | Op::ImageBlockMatchGatherSSDQCOM
        | Op::ImageBlockMatchGatherSADQCOM => [0, 2].into_iter().try_for_each(|index| {
            needs_decoration(module, module.operand(inst, index), Decoration::BlockMatchTextureQCOM)
        }),
        op => Access::of(op).map_or(Ok(()), |access| check_access(module, inst, access)),
    }
}

/// Requires a decoration on the variable that the image of `sampled` is loaded from.
fn needs_decoration(module: &Module, sampled: &Inst, decoration: Decoration) -> Checked {
    let load = if sampled.op == Op::SampledImage { module.operand(sampled, 0) } else { sampled };
    let variable = module.operand(load, 0);
    let is_missing =
        load.op == Op::Load && variable.is_variable() && !module.decorations.has(variable.result, decoration);
    ensure!(!is_missing, "the image {:?} needs the decoration {decoration:?}", variable.result);
    Ok(())
}

fn combine(module: &Module, inst: &Inst) -> Checked {
    module.expect(inst, inst, Want::Object(Op::TypeSampledImage), "result")?;
    module.expect(inst, module.operand(inst, 1), Want::Object(Op::TypeSampler), "sampler")?;
    let given = module.def(Image::of(module, inst, Op::TypeImage)?.ty);
    let wanted = module.operand(module.type_of(inst), 0);
    const DEPTH: usize = 2;
    let is_equal =
        (0..given.len().max(wanted.len())).all(|index| index == DEPTH || given.word(index) == wanted.word(index));
    ensure!(is_equal, "the image must have the result's image type, {:?}, apart from Depth", wanted.result);
    Ok(())
}

fn texel_pointer(module: &Module, inst: &Inst, ty: &Inst, coordinate_at: usize) -> Checked {
    ensure!(inst.shape.storage() == Some(StorageClass::Image), "the result must be a pointer into Image storage");
    ensure!(ty.op == Op::TypeImage, "{:?} takes a pointer to an image", inst.op);
    let (image, texel) = (Image::declared_by(ty), module.pointee(inst));
    let is_half_vector =
        texel.shape.is_vector() && texel.shape.width == 16 && module.has(Capability::AtomicFloat16VectorNV);
    ensure!(
        texel.result == image.sampled_type || is_half_vector || inst.op != Op::ImageTexelPointer,
        "the result must point to the image's sampled type"
    );
    ensure!(
        !matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT),
        "a {:?} image has no texel pointers",
        image.dim
    );
    let (coordinate, sample) = (module.operand(inst, coordinate_at), module.operand(inst, coordinate_at + 1));
    module.expect(inst, coordinate, INTS, "coordinate")?;
    ensure!(coordinate.shape.count == image.texel_axes(), "the coordinate must have {} components", image.texel_axes());
    module.expect(inst, sample, INT, "sample")?;
    ensure!(
        image.is_multisampled || module.constant(sample.result) == Some(0),
        "without multisampling, the sample must be 0"
    );
    Ok(())
}

fn needs_sampling(module: &Module, inst: &Inst, image: &Image) -> Checked {
    ensure!(image.has_levels(), "a {:?} image has no levels", image.dim);
    let is_sampled = !module.is_vulkan || image.sampled == FOR_SAMPLING;
    ensure!(is_sampled, ["OpImageQuerySizeLod-04659"], "{:?} cannot take a storage image", inst.op);
    Ok(())
}

fn query_size(module: &Module, inst: &Inst) -> Checked {
    module.expect(inst, inst, INTS, "result")?;
    let image = Image::of(module, inst, Op::TypeImage)?;
    if inst.op == Op::ImageQuerySizeLod {
        needs_sampling(module, inst, &image)?;
        ensure!(!image.is_multisampled, "a multisampled image has no levels");
        module.expect(inst, module.operand(inst, 1), I32, "level")?;
    } else {
        ensure!(!matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT), "a {:?} image has no size", image.dim);
        let has_levels = image.has_levels() && !image.is_multisampled && image.sampled == FOR_SAMPLING;
        ensure!(!has_levels, "an image with levels takes OpImageQuerySizeLod");
    }
    let count = if image.dim == Dim::Cube { 2 } else { image.axes() } + u32::from(image.is_arrayed);
    ensure!(inst.shape.count == count, "the size of this image has {count} components");
    Ok(())
}

fn query(module: &Module, inst: &Inst) -> Checked {
    if inst.op == Op::ImageQueryLod {
        module.needs_derivatives(inst)?;
        module.expect(inst, inst, Want::Of(Pattern::FLOAT.vector(2)), "result")?;
        let image = Image::of(module, inst, Op::TypeSampledImage)?;
        needs_sampling(module, inst, &image)?;
        return coordinate(module, inst, FLOATS, image.axes());
    }
    module.expect(inst, inst, INT, "result")?;
    let image = Image::of(module, inst, Op::TypeImage)?;
    if inst.op == Op::ImageQueryLevels {
        return needs_sampling(module, inst, &image);
    }
    ensure!(image.dim == Dim::Dim2D && image.is_multisampled, "only a multisampled 2D image has samples");
    Ok(())
}

fn coordinate(module: &Module, inst: &Inst, want: Want, least: u32) -> Checked {
    let value = module.operand(inst, 1);
    module.expect(inst, value, want, "coordinate")?;
    ensure!(value.shape.width == 32, "the coordinate must have 32-bit components");
    ensure!(value.shape.count >= least, "the coordinate needs {least} components, but has {}", value.shape.count);
    Ok(())
}

/// A value that stands for the texel of `inst`: its result, a part of that, or what it writes.
fn texel<'m>(module: &'m Module, inst: &Inst<'m>, access: Access) -> Checked<Inst<'m>> {
    if access.action == Action::Write {
        return Ok(*module.operand(inst, 2));
    }
    if !access.is_sparse {
        return Ok(*inst);
    }
    let ty = module.type_of(inst);
    ensure!(
        ty.op == Op::TypeStruct && ty.len() == 2 && module.operand(ty, 0).shape.is_int_scalar(),
        "a sparse result is a structure of an integer and a texel"
    );
    Ok(Inst { ty: ty.id(1), shape: module.operand(ty, 1).shape, ..*inst })
}

fn check_access(module: &Module, inst: &Inst, access: Access) -> Checked {
    let has_sampler = matches!(access.action, Action::SampleImplicit | Action::SampleExplicit | Action::Gather);
    let image = Image::of(module, inst, if has_sampler { Op::TypeSampledImage } else { Op::TypeImage })?;
    let texel = texel(module, inst, access)?;
    let want = match access.action {
        Action::SampleImplicit | Action::SampleExplicit if access.compares => Want::Of(Pattern::NUMBER),
        Action::Read | Action::Write => NUMBERS,
        _ => Want::Of(Pattern::NUMBER.vector(4)),
    };
    module.expect(inst, &texel, want, "texel")?;
    ensure!(
        module.scalar_type(texel.ty) == image.sampled_type || module.def(image.sampled_type).op == Op::TypeVoid,
        "the texel's components must have the image's sampled type, {:?}",
        image.sampled_type
    );
    match access.action {
        Action::Fetch => {
            ensure!(
                image.dim != Dim::Cube && image.sampled == FOR_SAMPLING,
                "only a sampled image that is no cube can be fetched from"
            );
            coordinate(module, inst, INTS, image.texel_axes())?;
        }
        Action::Read | Action::Write => storage_access(module, inst, access, &image, texel.shape)?,
        _ => sampling(module, inst, access, &image)?,
    }
    let has_third = access.compares || matches!(access.action, Action::Gather | Action::Write);
    let has_mode = inst.op == Op::ImageGatherQCOM;
    if has_mode {
        module.expect(inst, module.operand(inst, 3), I32, "mode")?;
        if let Some(mode) = module.constant_u32(inst.id(3)).map(GatherModes) {
            let capability =
                if mode.0 == 0 { Capability::ImageGatherLinearQCOM } else { Capability::ImageGatherExtendedModesQCOM };
            module.needs(capability, format_args!("the gather mode {mode:?}"))?;
        }
    }
    image_operands::check(module, inst, access.action, &image, 2 + usize::from(has_third) + usize::from(has_mode))
}

fn sampling(module: &Module, inst: &Inst, access: Access, image: &Image) -> Checked {
    if access.action == Action::SampleImplicit {
        module.needs_derivatives(inst)?;
    }
    ensure!(!image.is_multisampled, "a multisampled image cannot be sampled");
    if access.projects {
        let is_plain = matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Rect) && !image.is_arrayed;
        ensure!(is_plain, "a cube or an array cannot be sampled with a projection");
    }
    let may_be_integers = matches!(inst.op, Op::ImageSampleExplicitLod | Op::ImageSparseSampleExplicitLod);
    let want = if may_be_integers { NUMBERS } else { FLOATS };
    coordinate(module, inst, want, image.axes() + u32::from(image.is_arrayed) + u32::from(access.projects))?;
    if access.action == Action::Gather {
        ensure!(
            matches!(image.dim, Dim::Dim2D | Dim::Cube | Dim::Rect),
            "a {:?} image cannot be gathered from",
            image.dim
        );
    }
    let third = module.operand(inst, 2);
    if access.compares {
        module.expect(inst, third, F32, "reference depth")?;
        ensure!(!module.is_vulkan || image.dim != Dim::Dim3D, ["OpImage-04777"], "a 3D image has no depth comparison");
    } else if access.action == Action::Gather {
        module.expect(inst, third, I32, "component")?;
        ensure!(
            !module.is_vulkan || third.is_constant(),
            ["OpImageGather-04664"],
            "the gathered component must be a constant"
        );
    }
    Ok(())
}

fn storage_access(module: &Module, inst: &Inst, access: Access, image: &Image, texel: Shape) -> Checked {
    let is_read = access.action == Action::Read;
    ensure!(image.sampled != FOR_SAMPLING, "{:?} takes a storage image", inst.op);
    ensure!(!is_read || !module.is_vulkan || texel.count == 4, ["Result-04780"], "a read gives four components");
    coordinate(module, inst, INTS, image.texel_axes())?;
    let capability = match image.dim {
        Dim::SubpassData => {
            ensure!(inst.op == Op::ImageRead, "a subpass input can only be read, with OpImageRead");
            let place = module.operand(inst, 1);
            let is_origin = place.op == Op::ConstantNull
                || (place.op == Op::ConstantComposite && place.ids_from(0).all(|id| module.constant(id) == Some(0)));
            ensure!(
                is_origin || !module.is_vulkan,
                ["SubpassData-04660"],
                "a subpass input is read at the constant (0, 0)"
            );
            return module.only_in(inst, Stages::FRAGMENT, "", "a subpass input");
        }
        Dim::TileImageDataEXT => fail!("a tile image is read with OpColorAttachmentReadEXT"),
        Dim::Dim1D => Some(Capability::Image1D),
        Dim::Rect => Some(Capability::ImageRect),
        Dim::Buffer => Some(Capability::ImageBuffer),
        Dim::Cube if image.is_arrayed => Some(Capability::ImageCubeArray),
        _ if image.is_multisampled && image.is_arrayed => Some(Capability::ImageMSArray),
        _ => None,
    };
    if module.is_vulkan && image.format == ImageFormat::Unknown {
        let formatless = if is_read {
            Capability::StorageImageReadWithoutFormat
        } else {
            Capability::StorageImageWriteWithoutFormat
        };
        module.needs(formatless, format_args!("{:?} on an image without a format", inst.op))?;
    }
    capability
        .filter(|_| image.sampled == FOR_STORAGE)
        .map_or(Ok(()), |it| module.needs(it, "this kind of storage image"))
}
