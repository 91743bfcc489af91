//! The context, which owns all that is handed out, and the compilers in it.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ffi::{CString, c_char, c_void};
use std::rc::Rc;

use drop_in::spirv_cross::Flags;
use drop_in::spirv_cross::library::Backend;

use crate::boundary::{Failure, Out, Outcome, Status, invalid, items, unsupported};
use crate::compile::{Compiled, Requests};
use crate::module::{EntryPoint, Id, Module};
use crate::types::Type;
use crate::usage::Usage;

type ErrorCallback = unsafe extern "C" fn(*mut c_void, *const c_char);

#[derive(Default)]
pub struct Context {
    /// Boxes that C points into, and that must therefore not be moved as boxes.
    owned: RefCell<Vec<*mut dyn Any>>,
    strings: RefCell<HashSet<CString>>,
    last_error: RefCell<CString>,
    callback: Cell<Option<(ErrorCallback, *mut c_void)>>,
}

impl Context {
    /// Keeps `value` until the allocations are released.
    pub fn keep<T: Any>(&self, value: T) -> *mut T {
        let kept = Box::into_raw(Box::new(value));
        self.owned.borrow_mut().push(kept);
        kept
    }

    pub fn string(&self, text: &str) -> *const c_char {
        let text = c_string(text);
        let mut strings = self.strings.borrow_mut();
        if !strings.contains(&text) {
            strings.insert(text.clone());
        }
        strings.get(&text).map_or(c"".as_ptr(), |kept| kept.as_ptr())
    }

    /// Hands out a list.
    pub fn list<T: Any>(&self, list: Vec<T>, start: Out<*const T>, count: Out<usize>) -> Status {
        start.set(list.as_ptr());
        count.set(list.len());
        self.keep(list);
        Status::Success
    }

    /// Notes a failure, and tells the application of it.
    pub fn report(&self, outcome: Outcome) -> Status {
        let Err(Failure(status, message)) = outcome else { return Status::Success };
        let message = c_string(&message);
        self.last_error.replace(message.clone());
        if let Some((callback, user)) = self.callback.get() {
            unsafe { callback(user, message.as_ptr()) };
        }
        status
    }

    fn release(&self) {
        for kept in self.owned.take() {
            drop(unsafe { Box::from_raw(kept) });
        }
        self.strings.take();
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

pub struct Compiler {
    /// It outlives whatever it owns.
    pub context: &'static Context,
    pub backend: Backend,
    pub module: Module,
    /// Which of the module's entry points is the current one.
    pub entry: usize,
    /// What that uses, once anybody has asked.
    pub usage: OnceCell<Rc<Usage>>,
    pub types: HashMap<Id, *const Type>,
    pub flags: Flags,
    pub requests: Requests,
    pub compiled: Option<Compiled>,
}

impl Compiler {
    pub fn entry(&self) -> &EntryPoint {
        &self.module.entry_points[self.entry]
    }

    pub fn usage(&self) -> Rc<Usage> {
        self.usage
            .get_or_init(|| Rc::new(Usage::of(&self.module, self.entry())))
            .clone()
    }

    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Outcome) -> Status {
        self.context.report(work(self))
    }

    /// The same, for a function that only one back end has.
    pub fn attempt_for(&mut self, backend: Backend, work: impl FnOnce(&mut Self) -> Outcome) -> Status {
        if self.backend != backend {
            return self.context.report(Err(invalid("this function is for another back end")));
        }
        self.attempt(work)
    }

    /// For a function that has no status to return: compiling will fail in its place.
    pub fn refuse_later(&mut self, failure: Failure) {
        self.requests.refusal.get_or_insert(failure.1.clone());
        self.context.report(Err(failure));
    }
}

exports! {
    /// The release of the header that the library follows.
    fn spvc_get_version(major: Out<u32>, minor: Out<u32>, patch: Out<u32>) {
        major.set(0);
        minor.set(68);
        patch.set(0);
    }

    fn spvc_get_commit_revision_and_timestamp() -> *const c_char {
        concat!("hachure ", env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
    }

    fn spvc_context_create(context: Out<*mut Context>) -> Status {
        context.set(Box::into_raw(Box::default()));
        Status::Success
    }

    fn spvc_context_destroy(context: *mut Context) {
        if !context.is_null() {
            (*context).release();
            drop(Box::from_raw(context));
        }
    }

    fn spvc_context_release_allocations(context: &Context) {
        context.release();
    }

    fn spvc_context_get_last_error_string(context: &Context) -> *const c_char {
        context.last_error.borrow().as_ptr()
    }

    fn spvc_context_set_error_callback(context: &Context, callback: Option<ErrorCallback>, user: *mut c_void) {
        context.callback.set(callback.map(|callback| (callback, user)));
    }

    fn spvc_context_parse_spirv(
        context: &Context,
        words: *const u32,
        count: usize,
        parsed: Out<*mut Module>,
    ) -> Status {
        match Module::parse(items(words.cast(), count.saturating_mul(4))) {
            Ok(module) => {
                parsed.set(context.keep(module));
                Status::Success
            }
            Err(message) => context.report(Err(Failure(Status::InvalidSpirv, message))),
        }
    }

    fn spvc_context_create_compiler(
        context: &'static Context,
        backend: u32,
        parsed: &mut Module,
        capture: u32,
        compiler: Out<*mut Compiler>,
    ) -> Status {
        let backend = match backend {
            0 => Backend::None,
            1 => Backend::Glsl,
            2 => Backend::Hlsl,
            3 => Backend::Msl,
            4 => return context.report(Err(unsupported("the C++ back end"))),
            5 => Backend::Json,
            _ => return context.report(Err(invalid(format!("there is no back end {backend}")))),
        };
        if parsed.entry_points.is_empty() {
            return context.report(Err(invalid("another compiler has taken this module")));
        }
        let module = match capture {
            0 => parsed.clone(),
            1 => std::mem::take(parsed),
            _ => return context.report(Err(invalid(format!("there is no capture mode {capture}")))),
        };
        compiler.set(context.keep(Compiler {
            context,
            backend,
            module,
            entry: 0,
            usage: OnceCell::new(),
            types: HashMap::new(),
            flags: Flags::of_library(backend),
            requests: Requests::default(),
            compiled: None,
        }));
        Status::Success
    }

    fn spvc_compiler_get_current_id_bound(c: &Compiler) -> u32 {
        c.module.bound
    }
}
