//! What a compilation hands back.

use hachure::Diagnostic;

use crate::blob;
use crate::com::{self, Bool, Fault, Guid, Interface, Out, Owned, Result, Status, This, give, guard, interface};

/// `IDxcOperationResult` and `IDxcResult`.
const RESULT: Interface<Outcome> = interface!(
    Outcome,
    [0xcedb484a_d4e9_445a_b991_ca21ca157dc2, 0x58346cda_dde7_4497_9461_6f87af5e0659],
    [
        get_status,
        get_result,
        get_error_buffer,
        has_output,
        get_output,
        get_num_outputs,
        get_output_by_index,
        primary_output
    ]
);

/// A `DXC_OUT_KIND`.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind(u32);

impl Kind {
    pub const NONE: Self = Self(0);
    pub const OBJECT: Self = Self(1);
    pub const MESSAGES: Self = Self(2);
    pub const DATABASE: Self = Self(3);
    pub const HASH: Self = Self(4);
    pub const DISASSEMBLY: Self = Self(5);
    pub const PREPROCESSED: Self = Self(6);
    pub const REFLECTION: Self = Self(8);
    pub const ROOT_SIGNATURE: Self = Self(9);
}

pub struct Output {
    kind: Kind,
    pub blob: Owned,
    /// The file that a flag names for it.
    pub name: Option<String>,
}

pub struct Outcome {
    status: Result<()>,
    primary: Kind,
    outputs: Vec<Output>,
}

impl Outcome {
    /// With the messages, and nothing else yet. They are there even if there are none.
    pub fn new(status: Result<()>, primary: Kind, diagnostics: &[Diagnostic], file: Option<String>) -> Self {
        let text: String = diagnostics.iter().map(|it| format!("{it}\n")).collect();
        let messages = Output { kind: Kind::MESSAGES, blob: blob::narrow_text(text.as_bytes()), name: file };
        Self { status, primary, outputs: vec![messages] }
    }

    /// For a request that was not even tried.
    pub fn refusal(fault: Fault, message: impl Into<String>) -> Self {
        Self::new(Err(fault), Kind::NONE, &[Diagnostic::error("hachure", message)], None)
    }

    pub fn add(&mut self, kind: Kind, blob: Owned, name: Option<String>) {
        let position = self.outputs.partition_point(|other| other.kind < kind);
        self.outputs.insert(position, Output { kind, blob, name });
    }

    pub fn into_object(self) -> Owned {
        com::create(self, &[RESULT])
    }

    pub fn find(&self, kind: Kind) -> Option<&Output> {
        self.outputs.iter().find(|output| output.kind == kind)
    }
}

extern "system" fn get_status(this: This<Outcome>, out: Out<Status>) -> Status {
    out.set(this.status.into()).into()
}

extern "system" fn get_result(this: This<Outcome>, out: Out<Option<Owned>>) -> Status {
    guard(|| out.set(this.find(this.primary).map(|output| output.blob.keep())))
}

extern "system" fn get_error_buffer(this: This<Outcome>, out: Out<Option<Owned>>) -> Status {
    guard(|| out.set(this.find(Kind::MESSAGES).map(|output| output.blob.keep())))
}

extern "system" fn has_output(this: This<Outcome>, kind: Kind) -> Bool {
    this.find(kind).is_some().into()
}

extern "system" fn get_output(
    this: This<Outcome>,
    kind: Kind,
    interface: Option<&Guid>,
    out: Out<Option<Owned>>,
    name: Out<Option<Owned>>,
) -> Status {
    name.offer(None);
    give(out, || {
        let output = this.find(kind).ok_or(Fault::INVALID_ARGUMENT)?;
        let blob = output.blob.query(interface)?;
        name.offer(output.name.as_deref().map(blob::wide_text));
        Ok(blob)
    })
}

extern "system" fn get_num_outputs(this: This<Outcome>) -> u32 {
    this.outputs.len() as u32
}

extern "system" fn get_output_by_index(this: This<Outcome>, index: u32) -> Kind {
    this.outputs.get(index as usize).map_or(Kind::NONE, |output| output.kind)
}

extern "system" fn primary_output(this: This<Outcome>) -> Kind {
    this.primary
}
