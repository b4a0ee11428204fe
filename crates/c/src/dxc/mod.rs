//! `dxcapi.h`: DXC's library, for SPIR-V. [`com`] has the object model, and [`work`] what a compile does.

mod arguments;
mod blob;
mod com;
mod compiler;
mod includes;
mod result;
mod text;
mod utils;
mod work;

use self::com::{Guid, Interface, Out, Owned, Status};

const COMPILER_CLASS: Guid = Guid::new(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);
const UTILS_CLASS: Guid = Guid::new(0x6245d6af_66e0_48fd_80b4_4d271796748c);
const ARGUMENTS_CLASS: Guid = Guid::new(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d);

#[unsafe(export_name = "DxcCreateInstance")]
pub unsafe extern "system" fn create_instance(class: Option<&Guid>, id: Option<&Guid>, out: Out) -> Status {
    let create = || {
        let object = match *class.ok_or(com::INVALID_ARGUMENT)? {
            COMPILER_CLASS => Owned::new(compiler::Compiler),
            UTILS_CLASS => Owned::new(utils::Utils),
            ARGUMENTS_CLASS => Owned::new(arguments::ArgumentList::default()),
            _ => return Err(com::NO_SUCH_CLASS),
        };
        object.0.query(id)
    };
    if out.is_null() { com::NULL_POINTER } else { unsafe { com::give(out, create) } }
}

#[unsafe(export_name = "DxcCreateInstance2")]
pub unsafe extern "system" fn create_instance_with(
    _allocator: Option<Interface>,
    class: Option<&Guid>,
    id: Option<&Guid>,
    out: Out,
) -> Status {
    unsafe { create_instance(class, id, out) }
}
