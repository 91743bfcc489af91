//! The file that holds a shader's debug information apart from its code.
//!
//! It is a PDB in form only: a file of streams (LLVM's "The MSF File Format"), of which the last is a container.

use base::{Diagnostic, Result, Span};

use super::{Bytes, assemble, parts};

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK_SIZE: usize = 4096;

/// A PDB, and the name by which its container asks for it.
pub struct Database {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The part `ILDN`: two bytes of flags, two for the length, and the name.
pub(super) fn name_part(name: Option<&str>, hash: [u8; 16]) -> Result<Vec<u8>> {
    let after_hash = format!("{:032x}.pdb", u128::from_be_bytes(hash));
    let name = name.unwrap_or(&after_hash);
    let too_long = |_| Diagnostic::error(Span::NONE, "the name for the debug information is too long");
    let mut out = Bytes::default();
    out.words([u32::from(u16::try_from(name.len()).map_err(too_long)?) << 16]);
    out.text(name);
    out.align();
    Ok(out.0)
}

impl Database {
    /// That of a `container` which holds debug information.
    pub fn of(container: &[u8]) -> Option<Self> {
        let all = parts(container)?;
        let find = |wanted| all.iter().copied().find(|&(name, _)| name == wanted);
        let (name, hash, module) = (find(b"ILDN")?, find(b"HASH")?, find(b"ILDB")?);

        let mut identity = Bytes::default();
        let (version, time, age) = (20_000_404, 0, 1);
        identity.words([version, time, age]);
        identity.bytes(hash.1.get(4..)?);
        // An empty table of named streams, with room for one, and no features.
        identity.words([0, 0, 1, 0, 0, 0, 0]);
        let bytes = write_streams(&[&[], &identity.0, &[], &[], &[], &assemble(&[name, hash, module])]);
        let name = String::from_utf8_lossy(name.1.get(4..)?).trim_end_matches('\0').into();
        Some(Self { name, bytes })
    }
}

fn write_streams(streams: &[&[u8]]) -> Vec<u8> {
    let mut file = vec![0; BLOCK_SIZE];
    let mut directory = Bytes::default();
    directory.words([streams.len() as u32]);
    directory.words(streams.iter().map(|stream| stream.len() as u32));
    for stream in streams {
        directory.words(add_blocks(&mut file, stream));
    }
    let mut map = Bytes::default();
    map.words(add_blocks(&mut file, &directory.0));
    let map_block = add_blocks(&mut file, &map.0)[0];

    let mut head = Bytes(MAGIC.into());
    let (free_map_block, block_count) = (1, (file.len() / BLOCK_SIZE) as u32);
    head.words([BLOCK_SIZE as u32, free_map_block, block_count, directory.len(), 0, map_block]);
    file[..head.0.len()].copy_from_slice(&head.0);
    file
}

/// Gives the numbers of the blocks that `contents` take.
fn add_blocks(file: &mut Vec<u8>, contents: &[u8]) -> Vec<u32> {
    let mut numbers = Vec::new();
    for chunk in contents.chunks(BLOCK_SIZE) {
        // Two in every `BLOCK_SIZE` blocks map the free ones, of which there are none.
        if file.len() / BLOCK_SIZE % BLOCK_SIZE == 1 {
            file.resize(file.len() + 2 * BLOCK_SIZE, 0);
        }
        numbers.push((file.len() / BLOCK_SIZE) as u32);
        file.extend_from_slice(chunk);
        file.resize(file.len().next_multiple_of(BLOCK_SIZE), 0);
    }
    numbers
}
