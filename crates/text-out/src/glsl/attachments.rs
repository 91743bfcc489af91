//! Reads and writes a pixel's own data through the extensions of tiling GPUs, and puts what the driver declares in the
//! place of variables.
//!
//! ```text
//! uniform subpassInput before;  out vec4 color;      =>      inout vec4 color;
//! color = subpassLoad(before) * 0.5;                         vec4 before = color;  color = before * 0.5;
//! ```

use base::{Diagnostic, Result, SideTable, Span};
use ir::{Builder, Dim, Global, ImageOp, Module, Op, Rewrite, Scalar, Space, Stage, Type, Value};
use raise::Handle;

use super::features::{self as f, Features};
use super::{Options, PixelFormat};

/// What the printer must know.
#[derive(Default)]
pub struct Attachments {
    /// The outputs that are declared `inout`.
    pub fetched: Vec<Global>,
    /// The members of the block of local storage that is read, and of that which is written.
    pub pixel_storage: [Vec<(PixelFormat, Global)>; 2],
}

pub const LAST_COLORS: &str = "gl_LastFragData";

/// For each subpass input that goes, the variable that holds its texel.
type Texels = SideTable<Global, Option<Global>>;

/// Comes when the colours are flat, and before images are lowered.
pub fn lower(module: &mut Module, options: &Options, features: &mut Features) -> Result<Attachments> {
    let mut attachments = Attachments::default();
    let mut texels = Texels::default();
    for input in module.globals.handles() {
        let location = fetched_location(module, input, options);
        if let Some(location) = location {
            features.require(if options.noncoherent_fetch { f::NONCOHERENT_FETCH } else { f::FETCH })?;
            let color = fetch(module, input, location, features.version.is_legacy(), &mut texels)?;
            attachments.fetched.extend(color);
        }
    }
    for substitute in &options.substitutes {
        let variable = find_variable(module, &substitute.variable)?;
        match subpass_scalar(module, variable) {
            Some(scalar) => {
                let source = module.add_global(&substitute.name, Type::vector(scalar, substitute.lanes), Space::Input);
                read_from(module, variable, &mut texels, |b| b.load(source.into()))?;
            }
            None => module.globals[variable].name = substitute.name.as_str().into(),
        }
    }
    for (format, name) in &options.pixel_storage_inputs {
        let (variable, member) = pixel_storage(module, name, *format, Space::Input, options)?;
        read_from(module, variable, &mut texels, |b| b.load(member.into()))?;
        attachments.pixel_storage[0].push((*format, member));
    }
    for (format, name) in &options.pixel_storage_outputs {
        let (variable, member) = pixel_storage(module, name, *format, Space::Output, options)?;
        raise::move_to(module, variable, Space::Private);
        raise::before_exits(module, |b| {
            let value = b.load(variable.into());
            store_fitted(b, member, value);
            Ok(())
        })?;
        attachments.pixel_storage[1].push((*format, member));
    }
    if !texels.is_empty() {
        read_texels(module, &texels)?;
    }
    Ok(attachments)
}

/// Drops the subpass inputs that [`lower`] would, from a module that has no code.
pub fn drop_replaced(module: &mut Module, options: &Options) {
    raise::strip(module, |module, global| {
        let name = &module.globals[global].name;
        let is_named = options.substitutes.iter().any(|it| it.variable == *name)
            || options.pixel_storage_inputs.iter().any(|(_, stored)| stored == name);
        fetched_location(module, global, options).is_some() || is_named && subpass_scalar(module, global).is_some()
    });
}

/// The type of the texels of `global`, if it is one subpass input.
fn subpass_scalar(module: &Module, global: Global) -> Option<Scalar> {
    let image = module.types.as_image(module.pointer_of(global).pointee)?;
    (image.dim == Dim::SubpassData).then_some(image.scalar)
}

fn fetched_location(module: &Module, input: Global, options: &Options) -> Option<u32> {
    let index = module.globals[input].input_attachment?;
    let &(_, location) = options.fetched_colors.iter().find(|&&(wanted, _)| wanted == index)?;
    Some(location)
}

/// Makes `input` the colour at `location` as it was before the shader, and gives the output that must be `inout` for that.
fn fetch(
    module: &mut Module,
    input: Global,
    location: u32,
    is_legacy: bool,
    texels: &mut Texels,
) -> Result<Option<Global>> {
    let span = module.globals[input].span;
    if subpass_scalar(module, input).is_none() {
        return Err(Diagnostic::unsupported(span, "fetching an array of subpass inputs"));
    }
    let is_color = |&global: &Global| {
        module.pointer_of(global).space == Space::Output && module.globals[global].io.location == Some(location)
    };
    let Some(color) = module.globals.handles().find(is_color) else {
        return Err(Diagnostic::error(
            span,
            format!("there is no colour output at location {location} to fetch"),
        ));
    };
    if !is_legacy {
        let is_array = module.types.is_array(module.pointer_of(color).pointee);
        read_from(module, input, texels, |b| {
            let place = if is_array { b.access(color.into(), 0) } else { color.into() };
            b.load(place)
        })?;
        return Ok(Some(color));
    }
    let ty = module.array(Type::vector(Scalar::F32, 4), location.saturating_add(1));
    let colors = module.add_global(LAST_COLORS, ty, Space::Input);
    read_from(module, input, texels, |b| {
        let place = b.access(colors.into(), location);
        b.load(place)
    })?;
    Ok(None)
}

fn find_variable(module: &Module, name: &str) -> Result<Global> {
    let is_outer = |&global: &Global| {
        matches!(module.pointer_of(global).space, Space::Input | Space::Output | Space::UniformConstant)
    };
    let found = module
        .globals
        .handles()
        .filter(is_outer)
        .find(|&global| module.globals[global].name == name);
    found.ok_or_else(|| {
        Diagnostic::error(Span::NONE, format!("the shader has no input, output or uniform called `{name}`"))
    })
}

/// The variable called `name`, and a new member of the block of `space` that takes its name.
fn pixel_storage(
    module: &mut Module,
    name: &str,
    format: PixelFormat,
    space: Space,
    options: &Options,
) -> Result<(Global, Global)> {
    if module.entry_points[0].stage != Stage::Fragment || !options.version.at_least(f::NEVER, 300) {
        return Err(Diagnostic::error(
            Span::NONE,
            "only a fragment shader in ESSL 3.00 or later has local storage",
        ));
    }
    let variable = find_variable(module, name)?;
    let pointer = module.pointer_of(variable);
    let is_subpass = space == Space::Input && subpass_scalar(module, variable).is_some();
    if !is_subpass && !(pointer.space == space && (pointer.pointee.is_scalar() || pointer.pointee.is_vector())) {
        let message = format!(
            "`{name}` cannot be {} local storage",
            if space == Space::Input { "read from" } else { "written to" }
        );
        return Err(Diagnostic::error(module.globals[variable].span, message));
    }
    let member = module.add_global(name, format.ty, space);
    module.globals[member].relaxed = module.globals[variable].relaxed;
    module.globals[variable].name = format!("{name}_value").into();
    Ok((variable, member))
}

/// Fills the input or subpass input `variable` with what `source` gives at the start of the shader.
fn read_from(
    module: &mut Module,
    variable: Global,
    texels: &mut Texels,
    source: impl FnOnce(&mut Builder<'_>) -> Value,
) -> Result<()> {
    let mut holder = variable;
    if let Some(scalar) = subpass_scalar(module, variable) {
        holder = module.add_global(module.globals[variable].name.clone(), Type::vector(scalar, 4), Space::Private);
        module.globals[holder].relaxed = module.globals[variable].relaxed;
        texels[variable] = Some(holder);
    } else {
        raise::move_to(module, variable, Space::Private);
    }
    raise::prepend(module, |b| {
        let value = source(b);
        store_fitted(b, holder, value);
        Ok(())
    })
}

/// Stores as many lanes as `place` has. Those that `value` lacks are as a texture would give them.
fn store_fitted(b: &mut Builder<'_>, place: Global, value: Value) {
    let ty = b.module.pointer_of(place).pointee;
    let scalar = ty.scalar().unwrap_or(Scalar::F32);
    let value = b.convert(value, scalar);
    let texel = raise::complete_texel(b, value, Type::vector(scalar, 4));
    let fitted = raise::lanes(b, texel, 0, ty.lanes());
    b.store(place.into(), fitted);
}

fn read_texels(module: &mut Module, texels: &Texels) -> Result<()> {
    module.rewrite_only(raise::uses_image, |b, inst| {
        let Op::Image(ImageOp::Read, _) = b.function[inst].op else { return Ok(Rewrite::Keep) };
        let (image, _) = Handle::trace(b, b.function.operands(inst)[0])?;
        let Some(holder) = texels[image.global] else { return Ok(Rewrite::Keep) };
        if image.image(b.module)?.multisampled {
            return Err(Diagnostic::unsupported(b.span, "fetching a chosen sample of a subpass input"));
        }
        Ok(Rewrite::Replace(b.load(holder.into())))
    })?;
    passes::remove_dead_code(module)?;
    module.retain_globals(|global, _| texels[global].is_none());
    Ok(())
}
