//! A compiler that remembers the headers which it has checked.

use std::fmt;
use std::sync::Arc;

use preprocess::Headers;

use crate::{Error, Includer, ReadOptions, Shader};

/// Reads shaders, and checks the headers that they share only once.
///
/// Every result is just what [`Shader::read_with_includes`] would give. The includer is still asked for each file, and
/// what is kept is found by the files' contents and by the macros that they use, so nothing can go stale.
///
/// Any number of threads may use one compiler, and its clones share what it keeps.
///
/// ```no_run
/// use hachure::{Compiler, FileIncluder, ReadOptions};
///
/// let compiler = Compiler::new();
/// for name in ["sky.hlsl", "water.hlsl"] {
///     let mut includer = FileIncluder::new(["include"]);
///     let shader = compiler.read(name, &std::fs::read(name)?, &ReadOptions::default(), &mut includer)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Compiler {
    pub(crate) headers: Arc<Headers>,
}

impl Compiler {
    /// A compiler that keeps up to about 512 MiB.
    pub fn new() -> Self {
        Self::with_memory(512 << 20)
    }

    /// A compiler that forgets all that it keeps whenever that has grown past about so many `bytes`.
    pub fn with_memory(bytes: usize) -> Self {
        Self { headers: Arc::new(Headers::new(bytes)) }
    }

    /// Reads a shader whose `#include`s `includer` finds. `name` is as for [`Shader::read`].
    pub fn read(
        &self,
        name: &str,
        bytes: &[u8],
        options: &ReadOptions,
        includer: &mut dyn Includer,
    ) -> Result<Shader, Error> {
        Shader::read_sharing(name, bytes, options, includer, Some(self))
    }
}

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").field("bytes_kept", &self.headers.size()).finish()
    }
}
