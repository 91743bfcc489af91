//! Gives inputs and outputs the semantics that the options choose. Without any, the signature settles them by itself.
//!
//! ```text
//! layout(location = 2) in mat2 m;      =>      float2 m_0 : TEXCOORD2_0;  float2 m_1 : TEXCOORD2_1;
//! ```

use base::{Diagnostic, HashSet, Name, Result, Span};
use ir::{Global, Module, Space};
use raise::is_attribute;

use super::Options;
use super::semantics::is_user_semantic;

/// Comes before flattening, which counts on from each semantic.
pub fn choose_for_variables(module: &mut Module, options: &Options) -> Result<()> {
    if let Some((_, text)) = options.attribute_semantics.iter().find(|(_, text)| !is_user_semantic(text)) {
        return Err(Diagnostic::error(
            Span::NONE,
            format!("`{}` cannot be an attribute's semantic", text.escape_debug()),
        ));
    }
    for global in module.globals.handles() {
        if !is_varying(module, global) {
            continue;
        }
        if options.ignore_semantics {
            module.globals[global].io.semantic = Name::default();
        }
        if !is_attribute(module, global) {
            continue;
        }
        if let Some(chosen) = chosen_for(module, global, options) {
            module.globals[global].io.semantic = chosen;
        }
        if options.subscript_matrix_attributes && module.pointer_of(global).pointee.is_matrix() {
            module.globals[global].io.semantic = format!("{}_0", own_or_default(module, global)).into();
        }
    }
    Ok(())
}

/// Comes after flattening, when each location of an attribute can be told apart.
pub fn choose_for_parts(module: &mut Module, options: &Options) -> Result<()> {
    if options.attribute_semantics.is_empty() && !options.subscript_matrix_attributes {
        return Ok(());
    }
    let mut seen = HashSet::default();
    for global in module.globals.handles() {
        if !is_varying(module, global) || !is_attribute(module, global) {
            continue;
        }
        let own = own_or_default(module, global);
        let is_subscripted = ir::split_semantic(&own).0.ends_with('_');
        let semantic = if is_subscripted {
            own
        } else {
            chosen_for(module, global, options).unwrap_or(own)
        };
        let data = &mut module.globals[global];
        if !seen.insert(semantic.to_ascii_uppercase()) {
            return Err(Diagnostic::error(
                data.span,
                format!("two attributes would have the semantic `{semantic}`"),
            ));
        }
        data.io.semantic = semantic;
    }
    Ok(())
}

/// Whether `global` is an input or output that is no built-in, and that has not come from a signature of Direct3D's.
fn is_varying(module: &Module, global: Global) -> bool {
    let io = &module.globals[global].io;
    matches!(module.pointer_of(global).space, Space::Input | Space::Output)
        && io.built_in.is_none()
        && io.element.is_none()
}

fn chosen_for(module: &Module, global: Global, options: &Options) -> Option<Name> {
    let (_, semantic) = options
        .attribute_semantics
        .iter()
        .find(|(attribute, _)| attribute.is(&module.globals[global]))?;
    Some(semantic.into())
}

fn own_or_default(module: &Module, global: Global) -> Name {
    let io = &module.globals[global].io;
    if is_user_semantic(&io.semantic) {
        io.semantic.clone()
    } else {
        format!("TEXCOORD{}", io.location.unwrap_or(0)).into()
    }
}
