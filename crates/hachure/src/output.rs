//! A shader that has been written.

use crate::{Diagnostic, text};

/// A shader in some target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    pub(crate) bytes: Vec<u8>,
    pub(crate) slots: Vec<text::Slot>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) notes: Vec<Diagnostic>,
}

impl Output {
    /// What belongs in its file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What belongs in its file.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Binary SPIR-V as the words that Vulkan takes.
    pub fn words(&self) -> Vec<u32> {
        self.bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    }

    /// The text, unless the target is binary.
    pub fn text(&self) -> Option<&str> {
        if spirv::is_binary(&self.bytes) || self.bytes.starts_with(b"DXBC") {
            None
        } else {
            std::str::from_utf8(&self.bytes).ok()
        }
    }

    /// Where DXIL or a source-text target binds each resource.
    pub fn slots(&self) -> &[text::Slot] {
        &self.slots
    }

    /// What writing had to warn of: things that the target cannot say, and that the application must see to.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Advice that needs no action, such as that the stage may not fit another that is compiled by itself.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.notes
    }
}
