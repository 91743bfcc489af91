//! How an entry point meets the application and the other stages, once a target's passes have settled that.

use ir::Global;

use crate::slots::Slots;

/// The parameters and the result stay globals in the IR, so that the code which uses them need not change, and so that
/// each keeps its name, its type and its place in the pipeline. A printer declares them where the language wants them.
#[derive(Default)]
pub struct Interface {
    /// In order. A struct of inputs is one that [`gather`](crate::gather()) has made.
    pub parameters: Vec<Global>,
    /// The variable that the entry point returns.
    pub result: Option<Global>,
    pub slots: Slots,
}
