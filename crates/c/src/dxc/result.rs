//! `IDxcResult`, and the `IDxcOperationResult` that it extends.

use super::blob::Blob;
use super::com::{self, Class, Guid, Method, Out, Owned, Status, This, give, table};
use super::text::WIDE;
use crate::ffi;

const OPERATION_RESULT: Guid = Guid::new(0xcedb484a_d4e9_445a_b991_ca21ca157dc2);
const RESULT: Guid = Guid::new(0x58346cda_dde7_4497_9461_6f87af5e0659);

/// `DXC_OUT_KIND`
#[derive(Clone, Copy)]
pub enum Kind {
    Object = 1,
    Errors = 2,
    Disassembly = 5,
    Hlsl = 6,
    Text = 7,
}

/// `DXC_OUT_NONE`
const NO_KIND: u32 = 0;

pub struct Output {
    kind: Kind,
    blob: Owned,
    /// The file that the arguments name for it. The library writes none.
    name: Option<String>,
}

impl Output {
    pub fn new(kind: Kind, blob: Blob, name: Option<&std::path::Path>) -> Output {
        Output { kind, blob: Owned::new(blob), name: name.map(|name| name.to_string_lossy().into_owned()) }
    }
}

pub struct Outcome {
    pub status: Status,
    /// `None` if the arguments could not be read.
    pub primary: Option<Output>,
    pub errors: Output,
}

impl Outcome {
    fn outputs(&self) -> impl Iterator<Item = &Output> {
        self.primary.iter().chain([&self.errors])
    }

    fn find(&self, kind: u32) -> Option<&Output> {
        self.outputs().find(|output| output.kind as u32 == kind)
    }
}

impl Class for Outcome {
    const TABLES: &[&[Method]] =
        &[table!(Outcome: status, primary, errors, has_output, output, output_count, kind_at, primary_kind)];

    fn table_for(&self, id: Guid) -> Option<usize> {
        matches!(id, OPERATION_RESULT | RESULT).then_some(0)
    }
}

unsafe extern "system" fn status(this: This<Outcome>, out: *mut Status) -> Status {
    unsafe { ffi::store(out, this.status) };
    if out.is_null() { com::INVALID_ARGUMENT } else { com::OK }
}

unsafe extern "system" fn primary(this: This<Outcome>, out: Out) -> Status {
    // Without one, the call gives null and succeeds.
    unsafe { give(out, || this.primary.as_ref().map(|output| Owned::share(output.blob.0)).ok_or(com::OK)) }
}

unsafe extern "system" fn errors(this: This<Outcome>, out: Out) -> Status {
    unsafe { give(out, || Ok(Owned::share(this.errors.blob.0))) }
}

/// A whole register is set, so either size of `BOOL` reads it.
extern "system" fn has_output(this: This<Outcome>, kind: u32) -> i32 {
    this.find(kind).is_some().into()
}

unsafe extern "system" fn output(this: This<Outcome>, kind: u32, id: Option<&Guid>, out: Out, name: Out) -> Status {
    let found = this.find(kind).ok_or(com::INVALID_ARGUMENT);
    let status = unsafe { give(out, || found?.blob.0.query(id)) };
    let named = found.ok().filter(|_| status == com::OK).and_then(|output| output.name.as_deref());
    unsafe { give(name, || named.map(|name| Owned::new(Blob::of_text(name, WIDE))).ok_or(com::OK)) };
    status
}

extern "system" fn output_count(this: This<Outcome>) -> u32 {
    this.outputs().count() as u32
}

extern "system" fn kind_at(this: This<Outcome>, index: u32) -> u32 {
    this.outputs().nth(index as usize).map_or(NO_KIND, |output| output.kind as u32)
}

extern "system" fn primary_kind(this: This<Outcome>) -> u32 {
    this.primary.as_ref().map_or(NO_KIND, |output| output.kind as u32)
}
