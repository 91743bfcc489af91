//! As much of COM as DXC uses: counted objects, each seen through tables of methods.

use std::ffi::c_ulong;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use std::sync::Arc;

/// Outside Windows, DXC's header makes `BOOL` a `bool`.
#[cfg(windows)]
pub type Bool = i32;
#[cfg(not(windows))]
pub type Bool = u8;

/// An `HRESULT`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Status(i32);

/// One that is a failure.
#[derive(Clone, Copy)]
pub struct Fault(u32);

pub type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    pub const NOT_IMPLEMENTED: Self = Self(0x8000_4001);
    pub const NO_INTERFACE: Self = Self(0x8000_4002);
    pub const NULL_POINTER: Self = Self(0x8000_4003);
    pub const FAILED: Self = Self(0x8000_4005);
    pub const OUT_OF_BOUNDS: Self = Self(0x8000_000b);
    pub const NO_SUCH_CLASS: Self = Self(0x8004_0154);
    pub const FILE_NOT_FOUND: Self = Self(0x8007_0002);
    pub const INVALID_ARGUMENT: Self = Self(0x8007_0057);
    /// Outside Windows, DXC's header has another number for it.
    pub const NOT_FOUND: Self = Self(if cfg!(windows) {
        0x8007_0490
    } else if cfg!(target_os = "macos") {
        0x8007_002d
    } else {
        0x8007_005f
    });
    pub const NOT_LOADED: Self = Self(0x8007_139f);
    pub const BAD_CONTAINER: Self = Self(0x80aa_000d);
    pub const MISSING_PART: Self = Self(0x80aa_0012);
}

impl From<Result<()>> for Status {
    fn from(result: Result<()>) -> Self {
        Self(result.err().map_or(0, |fault| fault.0.cast_signed()))
    }
}

impl Status {
    pub fn check(self) -> Result<()> {
        if self.0 < 0 { Err(Fault(self.0.cast_unsigned())) } else { Ok(()) }
    }
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Guid(u32, u16, u16, [u8; 8]);

impl Guid {
    const UNKNOWN: Self = Self::new(0x00000000_0000_0000_c000_000000000046);

    /// From its digits, in the order in which they are written.
    pub const fn new(digits: u128) -> Self {
        Self(
            (digits >> 96) as u32,
            (digits >> 80) as u16,
            (digits >> 64) as u16,
            (digits as u64).to_be_bytes(),
        )
    }
}

/// Where the caller wants a value.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub const NOWHERE: Self = Self(std::ptr::null_mut());

    pub fn is_wanted(&self) -> bool {
        !self.0.is_null()
    }

    pub fn set(&self, value: T) -> Result<()> {
        let place = NonNull::new(self.0).ok_or(Fault::NULL_POINTER)?;
        // SAFETY: the caller has room for a `T` there.
        unsafe { place.write(value) };
        Ok(())
    }

    /// For a parameter that may be null.
    pub fn offer(&self, value: T) {
        _ = self.set(value);
    }
}

/// The caller's array.
///
/// # Safety
///
/// Unless it is null, `first` points at `count` items that outlive `'a`.
pub unsafe fn items<'a, T>(first: *const T, count: usize) -> Result<&'a [T]> {
    match (first.is_null(), count) {
        (true, 0) => Ok(&[]),
        (true, _) => Err(Fault::INVALID_ARGUMENT),
        (false, _) => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

/// Runs the body of a method, and lets no panic out.
pub fn guard(body: impl FnOnce() -> Result<()>) -> Status {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(Fault::FAILED)).into()
}

/// The same for a method that hands out an object, or null if it fails.
pub fn give(out: Out<Option<Owned>>, make: impl FnOnce() -> Result<Owned>) -> Status {
    guard(|| {
        out.set(None)?;
        out.set(Some(make()?))
    })
}

/// A function of any signature.
pub type Method = *const ();

/// Anyone's object, which someone else keeps alive.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Lent(NonNull<*const Method>);

impl Lent {
    /// # Safety
    ///
    /// The method at `index` has the type `F`.
    pub unsafe fn method<F: Copy>(self, index: usize) -> F {
        unsafe { self.0.read().add(index).cast::<F>().read() }
    }

    pub fn query(self, interface: Option<&Guid>) -> Result<Owned> {
        let mut found = None;
        // SAFETY: every table starts with `IUnknown`'s methods.
        let query: extern "system" fn(Self, Option<&Guid>, &mut Option<Owned>) -> Status = unsafe { self.method(0) };
        query(self, interface, &mut found).check()?;
        found.ok_or(Fault::NO_INTERFACE)
    }

    pub fn keep(self) -> Owned {
        // SAFETY: as above.
        let add_ref: extern "system" fn(Self) -> c_ulong = unsafe { self.method(1) };
        add_ref(self);
        Owned(self)
    }
}

/// One count of anyone's object.
#[repr(transparent)]
pub struct Owned(Lent);

// SAFETY: the caller's objects are only asked for their bytes and released, which COM's blobs allow on any thread.
unsafe impl Send for Owned {}
unsafe impl Sync for Owned {}

impl Deref for Owned {
    type Target = Lent;

    fn deref(&self) -> &Lent {
        &self.0
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: every table starts with `IUnknown`'s methods.
        let release: extern "system" fn(Lent) -> c_ulong = unsafe { self.method(2) };
        release(self.0);
    }
}

/// A table of methods on a `T`, and the interfaces whose methods it starts with. [`interface!`] makes one.
pub struct Interface<T> {
    pub names: &'static [Guid],
    pub methods: &'static [Method],
    pub object: PhantomData<T>,
}

/// The methods are those after `IUnknown`'s, in order. Each takes a [`This`] first.
macro_rules! interface {
    ($object:ty, [$($name:literal),*], [$($method:expr),* $(,)?]) => {
        $crate::com::Interface::<$object> {
            names: &[$($crate::com::Guid::new($name)),*],
            methods: &[
                $crate::com::query_interface::<$object> as $crate::com::Method,
                $crate::com::add_ref::<$object> as $crate::com::Method,
                $crate::com::release::<$object> as $crate::com::Method,
                $($method as $crate::com::Method),*
            ],
            object: std::marker::PhantomData,
        }
    };
}
pub(crate) use interface;

struct Object<T> {
    faces: Vec<Face<T>>,
    value: T,
}

/// What a pointer to an interface points at.
#[repr(C)]
struct Face<T> {
    methods: *const Method,
    names: &'static [Guid],
    object: *const Object<T>,
}

// SAFETY: a face is never changed, and leads only to constants and to its object.
unsafe impl<T: Send + Sync> Send for Face<T> {}
unsafe impl<T: Send + Sync> Sync for Face<T> {}

/// A new object, seen through the first of its `interfaces`.
pub fn create<T: Send + Sync>(value: T, interfaces: &[Interface<T>]) -> Owned {
    let object = Arc::new_cyclic(|object| {
        let face = |it: &Interface<T>| Face { methods: it.methods.as_ptr(), names: it.names, object: object.as_ptr() };
        Object { faces: interfaces.iter().map(face).collect(), value }
    });
    Owned(Lent(NonNull::from(&ManuallyDrop::new(object).faces[0]).cast()))
}

/// The object on which a method is called.
#[repr(transparent)]
pub struct This<T> {
    face: NonNull<Face<T>>,
}

impl<T> This<T> {
    /// The caller's count of the object.
    fn count(&self) -> ManuallyDrop<Arc<Object<T>>> {
        // SAFETY: `create` made the face, and left one count of its object to each pointer that is handed out.
        ManuallyDrop::new(unsafe { Arc::from_raw(self.face.as_ref().object) })
    }
}

impl<T> Deref for This<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the caller keeps the object alive during a call.
        unsafe { &(*self.face.as_ref().object).value }
    }
}

pub extern "system" fn query_interface<T>(this: This<T>, name: Option<&Guid>, out: Out<Option<Owned>>) -> Status {
    give(out, || {
        let (name, object) = (name.ok_or(Fault::NULL_POINTER)?, this.count());
        let face = object
            .faces
            .iter()
            .find(|face| *name == Guid::UNKNOWN || face.names.contains(name));
        Ok(Lent(NonNull::from(face.ok_or(Fault::NO_INTERFACE)?).cast()).keep())
    })
}

pub extern "system" fn add_ref<T>(this: This<T>) -> c_ulong {
    Arc::strong_count(&ManuallyDrop::new(Arc::clone(&this.count()))) as c_ulong
}

pub extern "system" fn release<T>(this: This<T>) -> c_ulong {
    let object = ManuallyDrop::into_inner(this.count());
    (Arc::strong_count(&object) - 1) as c_ulong
}
