//! Draws several views without vertex amplification. The buffer `views` holds the first view, and how many there are.
//!
//! With [`Views::Instanced`] the application multiplies the number of instances by that of views:
//!
//! ```text
//! gl_ViewIndex          =>      views[0] + (instance - base) % views[1]      and the layer is that remainder
//! gl_InstanceIndex      =>      base + (instance - base) / views[1]
//! ```

use base::Result;
use ir::{Builder, BuiltIn, Global, Module, Op, Scalar, Space, Stage, Type, Value};
use raise::load_built_in;

use crate::msl::{Options, Views, added};

pub fn emulate(module: &mut Module, views: Option<Global>, options: &Options) -> Result<()> {
    let stage = module.entry_points[0].stage;
    let is_instanced = options.views == Views::Instanced;
    if is_instanced && !matches!(stage, Stage::Vertex | Stage::Fragment | Stage::Compute)
        || is_instanced && stage == Stage::Vertex && options.vertex_for_tessellation
    {
        let what = "drawing views by instances, with tessellation or meshes,";
        return Err(base::Diagnostic::unsupported(base::Span::NONE, what));
    }
    let instance = [BuiltIn::InstanceId, BuiltIn::InstanceIndex]
        .into_iter()
        .find(|&kind| raise::find_built_in(module, kind, Space::Input).is_some())
        .unwrap_or(BuiltIn::InstanceIndex);
    let divide = |b: &mut Builder<'_>, views: Global, op: Op| -> Value {
        let [own, base] = [instance, BuiltIn::BaseInstance].map(|kind| load_built_in(b, kind, Type::U32));
        let terms = [b.op(Op::Sub, &[own, base]), added::word(b, views, 1)];
        b.op(op, &terms)
    };
    raise::replace_built_ins(module, |b, kind| {
        let terms = match (kind, views, stage) {
            (BuiltIn::ViewIndex, None, _) => return Ok(Some(b.number(0u32))),
            (BuiltIn::ViewIndex, Some(views), _) if !is_instanced => return Ok(Some(added::word(b, views, 0))),
            (BuiltIn::ViewIndex, Some(views), Stage::Vertex) => [added::word(b, views, 0), divide(b, views, Op::Rem)],
            (BuiltIn::ViewIndex, Some(views), _) => {
                [added::word(b, views, 0), load_built_in(b, BuiltIn::Layer, Type::U32)]
            }
            (_, Some(views), _) if kind == instance && is_instanced => {
                [load_built_in(b, BuiltIn::BaseInstance, Type::U32), divide(b, views, Op::Div)]
            }
            _ => return Ok(None),
        };
        Ok(Some(b.op(Op::Add, &terms)))
    })?;
    let (Some(views), Stage::Vertex, true) = (views, stage, is_instanced) else { return Ok(()) };
    let output = Value::Global(raise::built_in(module, BuiltIn::Layer, Space::Output, Type::U32));
    raise::before_exits(module, |b| {
        let layer = divide(b, views, Op::Rem);
        let layer = b.convert(layer, b.pointee(output).scalar().unwrap_or(Scalar::U32));
        b.store(output, layer);
        Ok(())
    })
}
