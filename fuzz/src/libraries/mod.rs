//! The stand-ins for other libraries. They catch a panic, but libFuzzer's hook has ended the process before that.

mod shaderc;
mod spvc;

use drop_in::dxc::{Arguments, Extras, Source};

pub use self::shaderc::shaderc;
pub use self::spvc::spvc;
use crate::{Mirror, accepted, first_line};

/// Does what DXC's library does behind its COM objects. The first line of `input` has the arguments.
pub fn dxc(input: &[u8]) {
    hachure::dxil::parts(input);
    let words = first_line(input).split_whitespace().map(String::from).collect();
    let Ok(arguments) = Arguments::parse(words, |_| false) else { return };
    let source = Source { name: "input", bytes: input, files: &mut Mirror(input), compiler: None };
    if let Some(outputs) = accepted(arguments.compile(source, Extras { listing: true, reflection: true })) {
        hachure::dxil::parts(&outputs.object[..input.len().min(outputs.object.len())]);
    }
}
