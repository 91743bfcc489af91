//! What DXC's arguments ask for, and the compilation that they describe. The command and the library add only where
//! files come from and where results go.

mod arguments;
mod direct3d;
mod includes;
mod vulkan;
mod warnings;

pub use arguments::{Action, Arguments, Files};
pub use direct3d::is_directory;
use hachure::dxil::{self, Database, RootSignatureVersion};
use hachure::{Compiler, Diagnostic, Error, Includer, Shader, Target};
use includes::Search;

/// The version of DXC whose language and containers we match.
pub const VERSION: (u32, u32) = (1, 8);

/// The input of a compilation.
pub struct Source<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// Is asked for each path at which an include may be, in DXC's order.
    pub files: &'a mut dyn Includer,
    /// Keeps the headers, if more sources are to come.
    pub compiler: Option<&'a Compiler>,
}

/// What is made only on request. The first two may cost another run of the back end.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub listing: bool,
    pub reflection: bool,
    /// With this, debug information stays in the object only if a flag asks for that.
    pub database: bool,
}

#[derive(Default)]
pub struct Outputs {
    pub object: Vec<u8>,
    pub listing: Option<Vec<u8>>,
    /// A container that has the names of resources, even if the object does not.
    pub reflection: Option<Vec<u8>>,
    /// A container of nothing else.
    pub root_signature: Option<Vec<u8>>,
    /// A `DxcShaderHash`.
    pub hash: Option<Vec<u8>>,
    pub database: Option<Database>,
    pub warnings: Vec<Diagnostic>,
}

impl Arguments {
    pub fn preprocess(&self, source: Source<'_>) -> Result<String, Error> {
        let mut search = Search::new(&self.include_directories, source.files);
        hachure::hlsl::preprocess(source.name, source.bytes, &self.read, &mut search)
            .map_err(|error| self.warnings.sift_error(error))
    }

    pub fn compile(&self, source: Source<'_>, extras: Extras) -> Result<Outputs, Error> {
        if let Some(version) = self.root_signature_profile {
            return self.compile_root_signature(source, version);
        }
        let mut outputs = self
            .compile_shader(source, extras)
            .map_err(|error| self.warnings.sift_error(error))?;
        outputs.warnings = self.warnings.sift(outputs.warnings)?;
        Ok(outputs)
    }

    fn compile_shader(&self, source: Source<'_>, extras: Extras) -> Result<Outputs, Error> {
        let mut search = Search::new(&self.include_directories, source.files);
        let shader = match source.compiler {
            Some(compiler) => compiler.read(source.name, source.bytes, &self.read, &mut search)?,
            None => Shader::read_with_includes(source.name, source.bytes, &self.read, &mut search)?,
        };
        let mut outputs = Outputs { warnings: shader.warnings().to_vec(), ..Outputs::default() };
        let [target, listing] = self.targets();
        if extras.listing {
            outputs.listing = Some(shader.write(&listing, &self.options)?.into_bytes());
        }
        if extras.reflection
            && let Some(unstripped) = self.unstripped_target(&target)
        {
            outputs.reflection = Some(shader.write(&unstripped, &self.options)?.into_bytes());
        }
        let object = shader.into_output(&target, &self.options)?;
        outputs.warnings.extend_from_slice(object.warnings());
        outputs.object = object.into_bytes();
        if self.wants_spirv {
            self.vulkan
                .check_ids(&outputs.object)
                .map_err(|message| Diagnostic::error(source.name, message))?;
        } else {
            self.take_parts(&mut outputs, extras);
        }
        Ok(outputs)
    }

    fn unstripped_target(&self, target: &Target) -> Option<Target> {
        let Target::Dxil(options) = target else { return None };
        let mut unstripped = options.clone();
        unstripped.strip_reflection = false;
        options.strip_reflection.then_some(Target::Dxil(unstripped))
    }

    /// Fills in the outputs that are parts of the container.
    fn take_parts(&self, outputs: &mut Outputs, extras: Extras) {
        if extras.reflection {
            let whole = outputs.reflection.as_ref().unwrap_or(&outputs.object);
            outputs.reflection = Some(without_part(whole, b"ILDB").unwrap_or_else(|| whole.clone()));
        }
        if extras.database {
            outputs.database = Database::of(&outputs.object);
        }
        for part in dxil::parts(&outputs.object).unwrap_or_default() {
            match part.0 {
                b"HASH" => outputs.hash = Some(part.1.to_vec()),
                b"RTS0" => outputs.root_signature = Some(dxil::assemble(&[part])),
                _ => {}
            }
        }
        let strips_debug = !self.embeds_debug && (extras.database || self.direct3d.strips_debug);
        for (name, strips) in [(b"RTS0", self.direct3d.strips_root_signature), (b"ILDB", strips_debug)] {
            if strips && let Some(stripped) = without_part(&outputs.object, name) {
                outputs.object = stripped;
            }
        }
    }

    /// For the profiles `rootsig_1_0` and `rootsig_1_1`, whose entry point is a macro.
    fn compile_root_signature(&self, source: Source<'_>, version: RootSignatureVersion) -> Result<Outputs, Error> {
        // The macro is expanded after the source, behind a word by which its expansion is found again.
        const MARK: &str = "__hachure_root_signature";
        let (name, wanted) = (source.name, self.entry());
        let bytes = [source.bytes, format!("\n\n{MARK} {wanted}\n").as_bytes()].concat();
        let text = self.preprocess(Source { name, bytes: &bytes, files: source.files, compiler: None })?;
        let expansion = text.rsplit_once(MARK).map_or("", |(_, expansion)| expansion);
        let object = joined_strings(expansion)
            .ok_or_else(|| format!("`{wanted}` is not a macro that stands for a string"))
            .and_then(|text| dxil::root_signature(&text, version))
            .map_err(|message| Diagnostic::error(name, message))?;
        Ok(Outputs { root_signature: Some(object.clone()), object, ..Outputs::default() })
    }
}

/// Gives nothing if the `container` has no such part.
fn without_part(container: &[u8], name: &[u8; 4]) -> Option<Vec<u8>> {
    let mut parts = dxil::parts(container)?;
    parts.remove(parts.iter().position(|part| part.0 == name)?);
    Some(dxil::assemble(&parts))
}

/// The text of the string literals that `code` consists of.
fn joined_strings(code: &str) -> Option<String> {
    let code: String = code.lines().filter(|line| !line.starts_with('#')).collect();
    let pieces: Vec<&str> = code.split('"').collect();
    let has_other_tokens = pieces.iter().step_by(2).any(|between| !between.trim().is_empty());
    (pieces.len() >= 3 && !has_other_tokens).then(|| pieces.into_iter().skip(1).step_by(2).collect())
}
