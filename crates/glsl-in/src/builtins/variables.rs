//! Built-in variables, each of which is declared when it is first named.

use base::{Result, Span};
use ir::{Annotation, BuiltIn, GlobalData, Io, Op, Scalar, Space, Stage};
use preprocess::Punctuation as P;
use sema::{Expr, Type};

use super::Action;
use super::variable_table::{int_named, uint_named, variable_named};
use crate::declare::{Arrayed, Words};
use crate::dialect::{only, stages, with};
use crate::keywords::{Keyword, type_named};
use crate::parser::{Identifier, Parser, ensure, error};

fn is_per_vertex(built_in: BuiltIn) -> bool {
    use BuiltIn as B;
    matches!(built_in, B::Position | B::PointSize | B::ClipDistance | B::CullDistance | B::SecondaryPositionNV)
        || matches!(built_in, B::PositionPerViewNV | B::ClipDistancePerViewNV | B::CullDistancePerViewNV)
}

impl Parser<'_> {
    /// `None` if nothing built in has that name. After `gl_in` and its like it reads on, up to the member.
    pub fn built_in_value(&mut self, name: Identifier<'_>) -> Result<Option<Expr>> {
        let (Some(short), span) = (name.text.strip_prefix("gl_"), name.span) else { return Ok(None) };
        if let Some(array) = self.built_in_array(name) {
            return self.built_in_element(array, span).map(Some);
        }
        let is_opengl = self.dialect.is_opengl;
        let text = match name.text {
            "gl_VertexID" if is_opengl => "gl_VertexIndex",
            "gl_InstanceID" if is_opengl && self.dialect.stage == Stage::Vertex => "gl_InstanceIndex",
            "gl_FragColor" | "gl_FragData" if is_opengl || !self.dialect.allows(crate::dialect::since(420, 300)) => {
                return self.old_output(name).map(Some);
            }
            text => text,
        };
        let Some(index) = self.built_in(Identifier { text, ..name })? else {
            return self.built_in_constant(short, span);
        };
        let value = self.mention_global(index, span)?;
        Ok(Some(match () {
            _ if text.ends_with("3x4EXT") => {
                let ty = Type::Numeric(Scalar::F32.into(), sema::Shape::Matrix { vectors: 3, lanes: 4 });
                self.operation(Op::Transpose, &[value], ty, span)?
            }
            _ if text.ends_with("MaskARB") => {
                let low = self.cast(value, Type::vector(Scalar::U32, 2))?;
                self.intrinsic(Action::Emit(Op::Bitcast), &[low], Type::of(Scalar::U64), span)?
            }
            _ => value,
        }))
    }

    fn mention_global(&mut self, index: usize, span: Span) -> Result<Expr> {
        let variable = self.globals[index].variable.unwrap_or_else(|| self.view(index, None, "", Words::empty(), span));
        self.mention(variable, span)
    }

    fn built_in_constant(&mut self, name: &str, span: Span) -> Result<Option<Expr>> {
        let vendorless = ["EXT", "NV", "ARM"].iter().find_map(|vendor| name.strip_suffix(vendor));
        let (scalar, parts) = match name {
            _ if let Some(number) = int_named(name) => return Ok(Some(self.tree.number(number, span))),
            _ if let Some(number) = vendorless.and_then(uint_named) => return Ok(Some(self.tree.number(number, span))),
            "WorkGroupSize" => (
                Scalar::U32,
                self.require(only(stages::WORKGROUPS), "gl_WorkGroupSize", span).map(|()| self.workgroup_size())?,
            ),
            "MaxComputeWorkGroupCount" => (Scalar::I32, [65535; 3].map(|it| self.tree.module.number(it))),
            "MaxComputeWorkGroupSize" => (Scalar::I32, [1024, 1024, 64].map(|it| self.tree.module.number(it))),
            _ => return Ok(None),
        };
        let constant = self.tree.module.composite(ir::Type::vector(scalar, 3), &parts);
        Ok(Some(self.tree.constant(constant, Type::vector(scalar, 3), span)))
    }

    /// `gl_FragColor` and `gl_FragData`, which are outputs from location 0 on.
    fn old_output(&mut self, name: Identifier<'_>) -> Result<Expr> {
        self.require(only(stages::FRAGMENT), name.text, name.span)?;
        let (own, color) = (&name.text["gl_".len()..], Type::vector(Scalar::F32, 4));
        let ty = if own == "FragData" { self.tree.types.array(&mut self.tree.module, color, None)? } else { color };
        let data = GlobalData {
            name: own.into(),
            io: Io { location: Some(0), ..Io::default() },
            span: name.span,
            ..GlobalData::default()
        };
        let known = self
            .globals
            .iter()
            .position(|it| it.space == Space::Output && self.tree.module.globals[it.handle].name == own);
        let index = known.unwrap_or_else(|| self.add_global(data, ty, Space::Output));
        self.mention_global(index, name.span)
    }

    /// The global of a built-in variable that stands alone.
    fn built_in(&mut self, name: Identifier<'_>) -> Result<Option<usize>> {
        let Some((_, built_in, inputs, outputs, gate)) = variable_named(name.text) else { return Ok(None) };
        let arrayed = match built_in {
            BuiltIn::PrimitivePointIndicesEXT
            | BuiltIn::PrimitiveLineIndicesEXT
            | BuiltIn::PrimitiveTriangleIndicesEXT => Some(Arrayed::Primitives),
            BuiltIn::PrimitiveIndicesNV => Some(Arrayed::Indices),
            _ => None,
        };
        let in_arrays = match built_in {
            _ if arrayed.is_some() || built_in == BuiltIn::PrimitiveCountNV => 0,
            BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner => 0,
            _ if !is_per_vertex(built_in) => stages::MESH,
            _ => stages::MESH | stages::CONTROL,
        };
        self.require(gate.only(inputs | outputs & !in_arrays), name.text, name.span)?;
        if matches!(built_in, BuiltIn::Layer | BuiltIn::ViewportIndex)
            && self.dialect.is_in(stages::VERTEX | stages::EVALUATION)
        {
            self.require(with("ARB_shader_viewport_layer_array NV_viewport_array2"), name.text, name.span)?;
        }
        self.declare_built_in(name, if self.dialect.is_in(inputs) { Space::Input } else { Space::Output }, arrayed)
            .map(Some)
    }

    pub fn redeclared_built_in(&mut self, name: Identifier<'_>, space: Space) -> Result<usize> {
        let index = match variable_named(name.text) {
            Some((_, built_in, _, outputs, _))
                if (is_per_vertex(built_in) || self.dialect.is_in(stages::CONTROL)) && self.dialect.is_in(outputs) =>
            {
                Some(self.declare_built_in(name, Space::Output, None)?)
            }
            _ => self.built_in(name)?,
        };
        let Some(index) = index else { return error(name.span, "names that start with `gl_` are reserved") };
        ensure!(self.globals[index].space == space, name.span, "`{}` must keep its storage", name.text);
        Ok(index)
    }

    /// What `gl_in` or its like holds, if this stage has it.
    pub fn built_in_array(&self, name: Identifier<'_>) -> Option<(Space, Arrayed)> {
        let (set, array) = match name.text {
            "gl_in" => (stages::TESSELLATION | stages::GEOMETRY, (Space::Input, Arrayed::Inputs)),
            "gl_out" => (stages::CONTROL, (Space::Output, Arrayed::Vertices)),
            "gl_MeshVerticesEXT" | "gl_MeshVerticesNV" => (stages::MESH, (Space::Output, Arrayed::Vertices)),
            "gl_MeshPrimitivesEXT" | "gl_MeshPrimitivesNV" => (stages::MESH, (Space::Output, Arrayed::Primitives)),
            _ => return None,
        };
        self.dialect.is_in(set).then_some(array)
    }

    /// The global that holds one member for all elements of such an array.
    pub fn built_in_member(&mut self, (space, arrayed): (Space, Arrayed), name: Identifier<'_>) -> Result<usize> {
        let is_member = variable_named(name.text).is_some_and(|(_, built_in, _, outputs, _)| match arrayed {
            Arrayed::Primitives => outputs & stages::MESH != 0 && !is_per_vertex(built_in),
            _ => {
                is_per_vertex(built_in)
                    || self.dialect.stage == Stage::TessellationControl && outputs & stages::VERTEX != 0
            }
        });
        ensure!(is_member, name.span, "this built-in block has no member `{}`", name.text);
        self.declare_built_in(name, space, Some(arrayed))
    }

    fn built_in_element(&mut self, array: (Space, Arrayed), span: Span) -> Result<Expr> {
        if self.eat(P::Dot) {
            ensure!(
                self.eat_word("length") && self.eat(P::LeftParen) && self.eat(P::RightParen),
                span,
                "expected `length()`"
            );
            let Some(length) = self.arrayed_length(array.1) else { return error(span, "this array has no length yet") };
            return Ok(self.tree.number(length as i32, span));
        }
        let index = self.subscript()?;
        self.expect(P::Dot)?;
        let member = self.word().and_then(|name| self.built_in_member(array, name))?;
        let whole = self.mention_global(member, span)?;
        self.index(whole, index)
    }

    fn declare_built_in(&mut self, name: Identifier<'_>, space: Space, arrayed: Option<Arrayed>) -> Result<usize> {
        let Some((spelt, built_in, ..)) = variable_named(name.text) else { return Err(self.undeclared(name)) };
        let is_it = |it: &crate::declare::Global| {
            it.space == space && self.tree.module.globals[it.handle].io.built_in == Some(built_in)
        };
        if let Some(index) = self.globals.iter().position(is_it) {
            return Ok(index);
        }
        let mut words = spelt.split('[');
        let Some((Keyword::Plain(element), _)) = words.next().and_then(type_named) else {
            return Err(self.undeclared(name));
        };
        let is_per_view = self.dialect.stage == Stage::Mesh && name.text.ends_with("PerViewNV");
        let views = (is_per_view && built_in == BuiltIn::ViewportMaskPerViewNV).then_some("]");
        let lengths = arrayed
            .map(|_| "]")
            .into_iter()
            .chain(views)
            .chain(words)
            .map(|it| it.trim_end_matches(']').parse::<u32>().ok());
        let mut ty = element;
        for length in lengths.collect::<Vec<_>>().into_iter().rev() {
            let length = length.map(|length| self.tree.module.number(length));
            ty = self.tree.types.array(&mut self.tree.module, ty, length)?;
        }
        let io = Io {
            built_in: Some(built_in),
            patch: matches!(built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner),
            per_primitive: arrayed == Some(Arrayed::Primitives) && !name.text.contains("Indices"),
            invariant: self.defaults.is_invariant && space == Space::Output,
            ..Io::default()
        };
        let decorations = is_per_view.then(|| Annotation::new(spirv::Decoration::PerViewNV, &[])).into_iter().collect();
        let index = self.add_global(
            GlobalData { name: name.text.into(), io, decorations, span: name.span, ..GlobalData::default() },
            ty,
            space,
        );
        self.globals[index].arrayed = arrayed;
        self.view(index, None, name.text, Words::empty(), name.span);
        self.size_arrayed(index, name.span).map(|()| index)
    }
}
