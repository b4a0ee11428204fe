//! COM, as far as DXC uses it: objects that count their references and show several interfaces.

use std::ffi::{c_ulong, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::ffi;

/// `HRESULT`
pub type Status = i32;

pub const OK: Status = 0;
pub const NOT_IMPLEMENTED: Status = 0x8000_4001_u32 as Status;
pub const NO_INTERFACE: Status = 0x8000_4002_u32 as Status;
pub const NULL_POINTER: Status = 0x8000_4003_u32 as Status;
pub const FAILED: Status = 0x8000_4005_u32 as Status;
pub const NO_SUCH_CLASS: Status = 0x8004_0154_u32 as Status;
pub const FILE_NOT_FOUND: Status = 0x8007_0002_u32 as Status;
pub const ACCESS_DENIED: Status = 0x8007_0005_u32 as Status;
pub const INVALID_ARGUMENT: Status = 0x8007_0057_u32 as Status;

/// `BOOL`
#[cfg(windows)]
pub type Bool = i32;
#[cfg(not(windows))]
pub type Bool = bool;

#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
pub struct Guid(u32, u16, u16, [u8; 8]);

impl Guid {
    /// From the digits of its usual spelling.
    pub const fn new(digits: u128) -> Guid {
        Guid((digits >> 96) as u32, (digits >> 80) as u16, (digits >> 64) as u16, (digits as u64).to_be_bytes())
    }
}

const UNKNOWN: Guid = Guid::new(0x00000000_0000_0000_c000_000000000046);

/// An entry of a table of methods.
pub type Method = *const ();

/// Where a method puts the interface that it gives.
pub type Out = *mut *mut c_void;

pub trait Class: Sized + Sync {
    /// One for each line of interfaces that extend each other. The first serves as `IUnknown` too.
    const TABLES: &[&[Method]];

    /// The index of the table that serves an interface.
    fn table_for(&self, id: Guid) -> Option<usize>;
}

/// The table of a class: `IUnknown`'s methods, and then these.
macro_rules! table {
    ($class:ty: $($method:expr),* $(,)?) => {
        &[
            $crate::dxc::com::query_interface::<$class> as *const (),
            $crate::dxc::com::add_reference::<$class> as *const (),
            $crate::dxc::com::release::<$class> as *const (),
            $($method as *const ()),*
        ]
    };
}
pub(super) use table;

const MOST_TABLES: usize = 4;

/// What a pointer to an interface points to.
#[repr(C)]
#[derive(Clone, Copy)]
struct Face {
    table: *const Method,
    owner: *mut c_void,
}

struct Object<T> {
    faces: [Face; MOST_TABLES],
    references: AtomicU32,
    value: T,
}

/// The first argument of each of our methods.
#[repr(transparent)]
pub struct This<T>(*const Face, PhantomData<T>);

impl<T> This<T> {
    fn object(&self) -> &Object<T> {
        // SAFETY: only the tables of `T` hold methods that take a `This<T>`, and the caller holds a reference.
        unsafe { &*(*self.0).owner.cast() }
    }
}

impl<T> std::ops::Deref for This<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object().value
    }
}

pub unsafe extern "system" fn query_interface<T: Class>(this: This<T>, id: Option<&Guid>, out: Out) -> Status {
    let find = || {
        let id = *id.ok_or(INVALID_ARGUMENT)?;
        let table = if id == UNKNOWN { 0 } else { this.table_for(id).ok_or(NO_INTERFACE)? };
        Ok(Owned::share(Interface(NonNull::from(&this.object().faces[table]).cast())))
    };
    if out.is_null() { NULL_POINTER } else { unsafe { give(out, find) } }
}

pub extern "system" fn add_reference<T>(this: This<T>) -> c_ulong {
    (this.object().references.fetch_add(1, Ordering::Relaxed) + 1) as c_ulong
}

pub extern "system" fn release<T>(this: This<T>) -> c_ulong {
    let left = this.object().references.fetch_sub(1, Ordering::AcqRel) - 1;
    if left == 0 {
        // SAFETY: `Owned::new` boxed it, and that was the last reference.
        drop(unsafe { Box::from_raw((*this.0).owner.cast::<Object<T>>()) });
    }
    left as c_ulong
}

/// A borrowed pointer to any object, ours or the caller's.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Interface(NonNull<*const Method>);

/// Calls the method at an index of an interface's table. It must have this signature.
macro_rules! call {
    ($object:expr, $index:expr, fn($($argument:expr => $type:ty),*) -> $result:ty) => {{
        let object: $crate::dxc::com::Interface = $object;
        type Signature = unsafe extern "system-unwind" fn($crate::dxc::com::Interface, $($type),*) -> $result;
        std::mem::transmute::<*const (), Signature>(object.method($index))(object, $($argument),*)
    }};
}
pub(super) use call;

const QUERY_INTERFACE: usize = 0;
const ADD_REFERENCE: usize = 1;
const RELEASE: usize = 2;

impl Interface {
    pub unsafe fn method(self, index: usize) -> Method {
        unsafe { *self.0.read().add(index) }
    }

    pub fn query(self, id: Option<&Guid>) -> Result<Owned, Status> {
        let mut found = None;
        // SAFETY: every interface starts with those of `IUnknown`.
        let status = unsafe {
            call!(self, QUERY_INTERFACE, fn(id => Option<&Guid>, &mut found => &mut Option<Interface>) -> Status)
        };
        found.filter(|_| status >= 0).map(Owned).ok_or(if status < 0 { status } else { NO_INTERFACE })
    }
}

/// One reference to an object.
pub struct Owned(pub Interface);

// SAFETY: DXC's objects count their references atomically, and those that are kept here never change.
unsafe impl Sync for Owned {}

impl Owned {
    /// Gives the interface of the class's first table.
    pub fn new<T: Class>(value: T) -> Owned {
        const { assert!(T::TABLES.len() <= MOST_TABLES) };
        let faces = [Face { table: std::ptr::null(), owner: std::ptr::null_mut() }; MOST_TABLES];
        let object = ffi::create(Object { faces, references: AtomicU32::new(1), value });
        // SAFETY: it was just made, and nobody else has it.
        unsafe {
            for (index, table) in T::TABLES.iter().enumerate() {
                (*object).faces[index] = Face { table: table.as_ptr(), owner: object.cast() };
            }
            Owned(Interface(NonNull::new_unchecked((&raw mut (*object).faces).cast())))
        }
    }

    pub fn share(object: Interface) -> Owned {
        // SAFETY: every interface starts with those of `IUnknown`.
        unsafe { call!(object, ADD_REFERENCE, fn() -> c_ulong) };
        Owned(object)
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: every interface starts with those of `IUnknown`.
        unsafe { call!(self.0, RELEASE, fn() -> c_ulong) };
    }
}

/// The body of a method that gives an interface. After a failure or a panic, it gives null.
pub unsafe fn give(out: Out, make: impl FnOnce() -> Result<Owned, Status>) -> Status {
    if out.is_null() {
        return INVALID_ARGUMENT;
    }
    let (pointer, status) = match ffi::guard(make).unwrap_or(Err(FAILED)) {
        Ok(object) => (std::mem::ManuallyDrop::new(object).0.0.as_ptr().cast(), OK),
        Err(status) => (std::ptr::null_mut(), status),
    };
    unsafe { out.write(pointer) };
    status
}
