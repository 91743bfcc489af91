//! Writes the two functions of a hull shader. Both fill the static records, call the IR's entry function, and return
//! what that has written: see [`tessellation`].

use base::Result;
use ir::{BuiltIn, Global, Number, Scalar};

use super::dialect::Hlsl;
use super::signature::Signature;
use super::tessellation;
use crate::common::{Dialect, put};

impl Hlsl<'_> {
    pub fn write_hull(&mut self, out: &mut String) -> Result<()> {
        let Some((main, constants)) = &self.own_names.hull else { return Ok(()) };
        let &Signature { vertices: Some(vertices), patch: Some(patch), output: Some(output), .. } = self.signature
        else {
            return Ok(());
        };
        let names = self.program.names;
        let shade = &names.functions[self.program.module.entry_points[0].function];
        let count = self.vertex_count(output).unwrap_or(1);
        let calls = count.saturating_mul(self.signature.hull_rounds.unwrap_or(1));
        let invocation = self.input_member(BuiltIn::InvocationId);
        let parameters = format!(
            "InputPatch<{}, {}> stage_points, uint patch_index : SV_PrimitiveID",
            self.record_type_name(vertices),
            self.vertex_count(vertices).unwrap_or(1),
        );

        put!(out, "\n{} {constants}({parameters}) {{\n", self.record_type_name(patch));
        self.write_hull_inputs(vertices, out);
        put!(out, "    for (uint point_call = 0; point_call < {calls}; point_call++) {{\n");
        if let Some(invocation) = &invocation {
            put!(out, "        {invocation} = point_call % {count};\n");
        }
        put!(out, "        {shade}();\n    }}\n");
        put!(out, "    return {};\n}}\n\n", names.globals[patch]);

        self.write_hull_attributes(count, constants, out)?;
        let result = self.record_type_name(output);
        put!(out, "{result} {main}({parameters}, uint point_index : SV_OutputControlPointID) {{\n");
        self.write_hull_inputs(vertices, out);
        if let Some(invocation) = &invocation {
            put!(out, "    {invocation} = point_index;\n");
        }
        put!(out, "    {shade}();\n");
        put!(out, "    return {}[point_index];\n}}\n", names.globals[output]);
        Ok(())
    }

    fn write_hull_attributes(&mut self, count: u32, constants: &str, out: &mut String) -> Result<()> {
        let module = self.program.module;
        self.write_entry_attributes(out)?;
        put!(out, "[partitioning(\"{}\")]\n", tessellation::partitioning(module)?);
        put!(out, "[outputtopology(\"{}\")]\n", tessellation::topology(module)?);
        put!(out, "[outputcontrolpoints({count})]\n");
        if let Some(bits) = module.entry_points[0].direct3d.max_tessellation_factor {
            out.push_str("[maxtessfactor(");
            self.write_number(Number::from_bits(Scalar::F32, bits.into()), out)?;
            out.push_str(")]\n");
        }
        put!(out, "[patchconstantfunc(\"{constants}\")]\n");
        Ok(())
    }

    /// Copies the parameters that both functions have to the static records.
    fn write_hull_inputs(&self, vertices: Global, out: &mut String) {
        let count = self.vertex_count(vertices).unwrap_or(1);
        put!(out, "    for (uint scratch = 0; scratch < {count}; scratch++) {{\n");
        put!(
            out,
            "        {}[scratch] = stage_points[scratch];\n    }}\n",
            self.program.names.globals[vertices]
        );
        if let Some(primitive) = self.input_member(BuiltIn::PrimitiveId) {
            put!(out, "    {primitive} = patch_index;\n");
        }
    }

    /// The place of a built-in input, if the shader has it.
    fn input_member(&self, kind: BuiltIn) -> Option<String> {
        let names = self.program.names;
        let input = self.signature.input?;
        let ty = self.record_type(input);
        let index = self
            .program
            .module
            .types
            .members(ty)
            .iter()
            .position(|it| it.io.built_in == Some(kind))?;
        Some(format!("{}.{}", names.globals[input], names.member(ty, index as u32)))
    }
}
