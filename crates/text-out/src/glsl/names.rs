//! Names what a module declares.

use base::{HashMap, Name, Result};
use ir::{Global, Module, Space, Type};
use raise::{Blocks, ResourceClass};

use super::bindings::is_block;
use super::features::{self as f, Features};
use super::interface::is_varying;
use super::pipeline::Raised;
use super::{Options, built_ins};
use crate::common::{Inventory, Names, Words, is_in_family, is_numeric_type};

pub struct Naming {
    pub names: Names,
    /// The name before the braces of each block, by its struct.
    pub blocks: HashMap<Type, Name>,
}

impl Naming {
    /// Names what the application knows by name, before anything else can take those names.
    pub fn of_resources(module: &Module, blocks: &Blocks, options: &Options) -> Self {
        let mut naming = Self { names: new_names(), blocks: HashMap::default() };
        if !options.keep_varying_names && !Features::new(options).offers(f::VARYING_LOCATIONS) {
            naming.link_by_names(module);
        }
        for global in module
            .globals
            .handles()
            .filter(|&global| ResourceClass::of(module, global).is_some())
        {
            naming.name_global(module, blocks, global, options);
        }
        naming
    }

    /// Without locations, the stages find each other's variables by name.
    fn link_by_names(&mut self, module: &Module) {
        for (global, data) in module.globals.iter() {
            if let Some(location) = data.io.location
                && is_varying(module.entry_points[0].stage, module.pointer_of(global).space)
            {
                let name = format!("varying_{location}");
                self.names.scope.reserve(&name);
                self.names.globals[global] = name.into();
            }
        }
    }

    /// Names all else, and requires what the built-ins need.
    pub fn name_rest(
        &mut self,
        module: &Module,
        inventory: &Inventory,
        raised: &Raised,
        options: &Options,
        features: &mut Features,
    ) -> Result<()> {
        for global in raised.predeclared.with_members(module) {
            let data = &module.globals[global];
            if let Some(kind) = data.io.built_in {
                let name = built_ins::name(module, global, kind, features).map_err(|error| error.or_at(data.span))?;
                self.names.globals[global] = name.into();
            } else if raised.predeclared.contains(global) {
                self.names.globals[global] = data.name.clone();
            } else if ResourceClass::of(module, global).is_none() {
                self.name_global(module, &raised.blocks, global, options);
            }
        }
        for (array, members) in &raised.predeclared.arrays {
            let ty = raise::element_of(module, *array);
            let members = members.iter().map(|&member| self.names.globals[member].clone()).collect();
            self.names.members.insert(ty, members);
        }
        for &block in inventory
            .addresses
            .iter()
            .filter_map(|address| raised.blocks.pointees.get(address))
        {
            let wanted = module.types.as_struct(block).map_or("", |data| &data.name);
            self.blocks.insert(block, self.names.scope.name(wanted, "Pointer"));
            self.names.name_members(module, block);
        }
        self.names.name_rest(module, inventory);
        self.names.functions[module.entry_points[0].function] = "main".into();
        Ok(())
    }

    fn name_global(&mut self, module: &Module, blocks: &Blocks, global: Global, options: &Options) {
        let data = &module.globals[global];
        let pointer = module.pointer_of(global);
        let ty = module.types.innermost(pointer.pointee);
        if is_block(module, blocks, global) {
            self.name_block(module, global, ty);
            if pointer.space == Space::Uniform && options.flatten_uniform_buffers {
                // The array of vectors takes the name of the block, which is what applications look up.
                self.names.members.insert(ty, vec![self.blocks[&ty].clone()]);
                return;
            }
            let is_one_buffer = ty == pointer.pointee && blocks.rules.contains_key(&ty);
            if is_one_buffer && (data.name.is_empty() || !options.version.at_least(150, 300)) {
                self.names.name_open_members(module, ty);
                return;
            }
        }
        if self.names.globals[global].is_empty() {
            self.names.globals[global] = self.names.scope.name(&variable_name(module, global), "global");
        }
    }

    fn name_block(&mut self, module: &Module, global: Global, ty: Type) {
        let instance = &module.globals[global].name;
        let own = module.types.as_struct(ty).map_or("", |data| &data.name);
        self.blocks.entry(ty).or_insert_with(|| {
            if own.is_empty() && !instance.is_empty() {
                self.names.scope.name(&format!("{instance}_block"), "Block")
            } else {
                self.names.scope.name(own, "Block")
            }
        });
        self.names.name_members(module, ty);
    }

    /// What the application calls a resource: the name of its block, if it has one.
    pub fn outside_name(&self, module: &Module, global: Global) -> Name {
        let ty = raise::element_of(module, global);
        self.blocks.get(&ty).unwrap_or(&self.names.globals[global]).clone()
    }
}

/// A block without an instance name needs one where it is declared as a plain uniform. Stages link by that name, so it
/// is made from the block's.
pub fn variable_name(module: &Module, global: Global) -> Name {
    let name = raise::slots::outside_name(module, global);
    let is_block = module.globals[global].name.is_empty() && !name.is_empty();
    if is_block && ResourceClass::of(module, global).is_some() {
        format!("{name}_values").into()
    } else {
        module.globals[global].name.clone()
    }
}

pub fn new_names() -> Names {
    Names::new(is_reserved).with_keywords(is_keyword)
}

/// A declaration outside a struct would hide a built-in function, so those count too.
fn is_reserved(name: &str) -> bool {
    static FUNCTIONS: Words = Words::new(include_str!("reserved.txt"));
    const OLD_STEMS: &[&str] = &[
        "texture1D",
        "texture2D",
        "texture3D",
        "textureCube",
        "texture2DRect",
        "shadow1D",
        "shadow2D",
        "shadow2DRect",
    ];
    const OLD_SAMPLING: (&[&str], &str) = (OLD_STEMS, " Proj Lod ProjLod");
    is_keyword(name) || FUNCTIONS.contains(name) || is_in_family(&[OLD_SAMPLING], name)
}

fn is_keyword(name: &str) -> bool {
    static WORDS: Words = Words::new(include_str!("keywords.txt"));
    const PREFIXES: &[&str] = &["gl_", "GL_", "webgl_", "_webgl_", "SPIRV_CROSS_"];
    const VECTORS: &[&str] = &[
        "vec", "ivec", "uvec", "bvec", "dvec", "hvec", "fvec", "mat", "dmat", "f16vec", "f16mat", "f32vec", "f32mat",
        "f64vec", "f64mat", "i8vec", "u8vec", "i16vec", "u16vec", "i32vec", "u32vec", "i64vec", "u64vec",
    ];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.contains("__")
        || WORDS.contains(name)
        || is_numeric_type(VECTORS, name) && !name.ends_with(|last: char| last.is_ascii_alphabetic())
        || is_image_type(name)
        || is_of_extension(name)
}

/// Whether `name` has the form of a word that some extension adds, such as `traceRayEXT`.
fn is_of_extension(name: &str) -> bool {
    const VENDORS: &[&str] = &["EXT", "NV", "ARB", "AMD"];
    const STEMS: &str = "acceleration allInv anyInv ballot begin callable clock coop cubeFace debug end execute fcoop \
        fragment helper hit icoop ignore image mbcnt nonuniform per ray read reorder report shader shadow sparse \
        subgroup swizzle task terminate texel texture time trace ucoop write";
    VENDORS.iter().any(|suffix| name.ends_with(suffix)) && STEMS.split(' ').any(|stem| name.starts_with(stem))
}

fn is_image_type(name: &str) -> bool {
    const SCALARS: &[&str] = &["", "i", "u", "f16", "i64", "u64"];
    const SHAPES: &str = "1D 2D 3D Cube Buffer 2DRect 1DArray 2DArray CubeArray 2DMS 2DMSArray";
    const FAMILIES: &[(&[&str], &str)] = &[
        (&["sampler", "texture", "image"], SHAPES),
        (
            &["sampler"],
            "1DShadow 2DShadow CubeShadow 2DRectShadow 1DArrayShadow 2DArrayShadow CubeArrayShadow",
        ),
        (&["sampler", "image"], "3DRect ExternalOES"),
        (&["subpassInput"], " MS"),
    ];
    let mut rests = SCALARS.iter().filter_map(|scalar| name.strip_prefix(scalar));
    rests.any(|rest| is_in_family(FAMILIES, rest))
}
