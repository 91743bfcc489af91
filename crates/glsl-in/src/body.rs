//! Where the one pass stands in the function that it is checking.

use sema::Function;

/// Outside any function it has its default value.
#[derive(Clone, Copy, Default)]
pub struct Body {
    pub function: Option<Function>,
    /// Whether a `return` has been read, on any path.
    pub has_returned: bool,
    /// How many loops, switches and constructs of any kind are open.
    pub loops: u32,
    pub switches: u32,
    pub constructs: u32,
    /// Whether the length of an array is being read.
    pub is_in_length: bool,
}

impl Body {
    pub fn of(function: Function) -> Self {
        Self { function: Some(function), ..Self::default() }
    }

    pub fn may_break(self) -> bool {
        self.loops > 0 || self.switches > 0
    }

    pub fn may_continue(self) -> bool {
        self.loops > 0
    }

    /// Whether every invocation that enters the function comes here, once.
    pub fn is_unconditional(self) -> bool {
        self.constructs == 0 && !self.has_returned
    }
}
