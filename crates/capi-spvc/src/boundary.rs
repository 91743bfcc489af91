//! What every function does where C meets Rust.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};

/// `spvc_result`, as far as it is used.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    Success = 0,
    InvalidSpirv = -1,
    Unsupported = -2,
    InvalidArgument = -4,
}

pub struct Failure(pub Status, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

pub fn invalid(message: impl Into<String>) -> Failure {
    Failure(Status::InvalidArgument, message.into())
}

pub fn unsupported(what: impl std::fmt::Display) -> Failure {
    Failure(Status::Unsupported, format!("{what} is not supported"))
}

/// `spvc_bool`, which is true unless it is zero.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Bool(pub u8);

/// What a function returns if it panics.
pub trait Fallback {
    const VALUE: Self;
}

macro_rules! fallbacks {
    ($($ty:ty = $value:expr,)*) => {$(
        impl Fallback for $ty {
            const VALUE: Self = $value;
        }
    )*};
}

fallbacks! {
    () = (),
    Status = Status::Unsupported,
    bool = false,
    u32 = 0,
    i32 = 0,
    u64 = 0,
    i64 = 0,
    usize = 0,
    f32 = 0.0,
    f64 = 0.0,
}

impl<T> Fallback for *const T {
    const VALUE: Self = std::ptr::null();
}

/// Exports functions to C, and keeps a panic from leaving them. Their bodies trust the caller's pointers.
macro_rules! exports {
    ($($(#[$note:meta])* fn $name:ident($($parameter:tt: $ty:ty),* $(,)?) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$note])*
        #[unsafe(no_mangle)]
        #[allow(unused_unsafe, reason = "only some bodies follow a pointer")]
        pub unsafe extern "C" fn $name($($parameter: $ty),*) $(-> $result)? {
            let attempt = std::panic::AssertUnwindSafe(|| $(-> $result)? { unsafe { $body } });
            std::panic::catch_unwind(attempt).unwrap_or($crate::boundary::Fallback::VALUE)
        }
    )*};
}

/// A string that ends in a NUL. Null stands for an empty one.
pub unsafe fn text<'a>(start: *const c_char) -> Cow<'a, str> {
    if start.is_null() {
        "".into()
    } else {
        unsafe { CStr::from_ptr(start) }.to_string_lossy()
    }
}

/// The items at a pointer that may be null if there are none.
pub unsafe fn items<'a, T>(start: *const T, count: usize) -> &'a [T] {
    if start.is_null() {
        &[]
    } else {
        unsafe { std::slice::from_raw_parts(start, count) }
    }
}

/// A place for a result, which may be null and need not be initialised.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub fn set(self, value: T) {
        if !self.0.is_null() {
            // Only C makes these, and it promises that they can be written.
            unsafe { self.0.write(value) }
        }
    }
}
