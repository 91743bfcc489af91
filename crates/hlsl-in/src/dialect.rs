//! The dialects, and every way in which they differ.
//!
//! No other file asks which dialect it reads. It asks a rule, so that each difference has a name and a reason.

/// Which compiler's reading of HLSL to follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// The language as DXC reads it for SPIR-V.
    #[default]
    Dxc,
    /// Looser rules, `layout(…)` qualifiers, and glslang's names, bindings and locations.
    Glslang,
}

impl Dialect {
    pub(crate) fn rules(self) -> &'static Rules {
        match self {
            Self::Dxc => &DXC,
            Self::Glslang => &GLSLANG,
        }
    }
}

/// Declares [`Rules`], and its value for each dialect, from one row for each rule.
macro_rules! rules {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = $dxc:expr, $glslang:expr;)*) => {
        /// How one dialect settles each question on which they differ.
        pub struct Rules {
            $($(#[$doc])* pub $name: $ty,)*
        }

        static DXC: Rules = Rules { $($name: $dxc,)* };
        static GLSLANG: Rules = Rules { $($name: $glslang,)* };
    };
}

// Each row has DXC's value and then glslang's.
rules! {
    // The platform

    /// Whether choosing the dialect implies Vulkan's layouts and bindings.
    is_only_for_vulkan: bool = false, true;
    /// Whether `__HLSL_VERSION`, `__spirv__` and their kin are predefined. Otherwise only `VULKAN` is.
    has_dxc_macros: bool = true, false;
    /// The version that the module records, where it is not the shader model.
    source_version: Option<u32> = None, Some(500);

    // Syntax

    /// Whether `template`, `line`, `float4` and the like can be names, and any word an attribute or a semantic.
    has_few_keywords: bool = false, true;
    /// Whether `float;`, a nameless or qualified `cbuffer`, and a missing `;` after a `}` are accepted.
    allows_loose_declarations: bool = false, true;
    /// Whether `layout(…)` stands for Vulkan's attributes, as in GLSL.
    has_layout_qualifiers: bool = false, true;
    /// Whether `[[spv::…]]` means `[[vk::…]]`.
    has_spv_attributes: bool = false, true;
    /// Whether `1ll` has only 32 bits, as it fits in them.
    narrows_long_literals: bool = false, true;
    /// Whether the year 2021 brings short circuits, bit-fields and strict conversions of structs.
    knows_hlsl_2021: bool = true, false;

    // Declarations

    /// Whether a modifier or annotation is dropped where it makes no sense, as `out` on a field is.
    ignores_misplaced_modifiers: bool = false, true;
    /// Whether a field may have an initialiser, which then does nothing.
    ignores_field_initializers: bool = false, true;
    /// Whether two fields may share a name, which then means the first.
    allows_repeated_fields: bool = false, true;
    /// Whether a `const` local may go without an initialiser.
    allows_unset_constants: bool = false, true;
    /// Whether reaching the end of a function that returns a value is only a warning.
    allows_missing_return: bool = false, true;
    /// Whether a `const` global with an initialiser is a constant, and not a uniform.
    makes_constants_static: bool = false, true;
    /// Whether a type can still be named where a variable hides it.
    finds_hidden_types: bool = false, true;
    /// Whether a call looks past a variable that has the callee's name.
    calls_past_variables: bool = false, true;
    /// Whether the variable of a `for` ends with the loop even before HLSL 2021.
    always_scopes_loop_variables: bool = false, true;

    // Types and conversions

    /// Whether `half` and the `min16` types are just other names of the scalars that store them.
    ignores_minimum_precision: bool = false, true;
    /// Whether two integers meet in an unsigned type even if the unsigned one is the narrower.
    spreads_unsignedness: bool = true, false;
    /// Whether a vector can be a condition or an index, by its first lane.
    takes_first_lane: bool = false, true;
    /// Whether a scalar becomes a struct or an array without a cast.
    splats_to_aggregates: bool = false, true;
    /// Whether an aggregate becomes another that has as many scalars, whatever their types.
    converts_unlike_aggregates: bool = false, true;
    /// Whether a cast may give any vector or matrix that has no more scalars.
    casts_to_any_smaller_shape: bool = false, true;
    /// Whether a vector may be the `out` argument for a longer one.
    widens_out_arguments: bool = false, true;
    /// Whether a list may be too short, too long for a vector, or have a number where an object goes.
    allows_loose_initializers: bool = false, true;
    /// Whether structs and arrays have constructors, and one argument makes any constructor a cast.
    constructs_any_type: bool = false, true;

    // Operators

    /// Whether `a[i++] += i` evaluates its right side before its left.
    evaluates_operand_first: bool = true, false;
    /// Whether `++` and `--` apply to booleans and enumerations.
    steps_any_number: bool = false, true;
    /// Whether a list in braces can be assigned.
    assigns_lists: bool = false, true;
    /// Whether `==` and `!=` apply to structs and arrays.
    compares_aggregates: bool = false, true;
    /// Whether `%` applies to `double`.
    has_double_remainder: bool = false, true;
    /// Whether a literal that is shifted keeps its type, and does not take the sign of the count.
    shifts_literals_as_they_are: bool = false, true;

    // Textures and samplers

    /// Whether `SamplerState` and `SamplerComparisonState` can stand for one another.
    mixes_samplers: bool = false, true;
    /// Whether `sampler2D` and its kin hold a texture even unless Direct3D 9 is asked for.
    always_has_legacy_samplers: bool = true, false;
    /// Whether `sampler` means `sampler2D` when Direct3D 9 is asked for.
    has_bare_legacy_sampler: bool = false, true;
    /// Whether the texel of any texture can be a struct.
    allows_struct_texels: bool = false, true;
    /// Whether a writable texture of `half` has 32 bits a channel unless 16-bit types are enabled.
    widens_half_formats: bool = false, true;
    /// Whether `Sample` reads the first level outside a pixel shader.
    samples_first_level: bool = false, true;

    // Buffers and bindings

    /// Whether a `cbuffer` gives its name only to its type. Otherwise that is `type.NAME`, and the global `NAME`.
    has_anonymous_blocks: bool = false, true;
    /// The name of the buffer of the uniforms that are declared outside any.
    loose_uniforms_name: &'static str = "$Globals", "$Global";
    /// What stands before and after the name of a buffer in that of its counter.
    counter_affixes: (&'static str, &'static str) = ("counter.var.", ""), ("", "@count");
    /// Whether those uniforms are packed by plain std140.
    aligns_loose_uniforms_strictly: bool = false, true;
    /// Whether the relaxed layouts leave vectors of 64-bit lanes as std140 and std430 have them.
    aligns_wide_vectors_strictly: bool = false, true;
    /// Whether anything may name a register of any letter.
    ignores_register_classes: bool = false, true;
    /// Whether a resource without a register gets a free binding unasked, and not binding 0.
    always_maps_bindings: bool = true, false;
    /// Whether shifts go by the letters of registers unasked, and not by the kinds of descriptors.
    always_shifts_by_register_class: bool = true, false;
    /// Whether some registers may be given bindings, in whatever space, and others not.
    binds_some_registers: bool = false, true;
    /// Whether a `vk::binding` is shifted, and takes its set from the register's space.
    shifts_explicit_bindings: bool = false, true;
    /// Whether a register is shifted by the class of its resource, and not by the letter that it is written with.
    shifts_by_declared_class: bool = false, true;
    /// Whether a resource that is given a free binding is shifted unasked.
    shifts_mapped_bindings: bool = false, true;
    /// Whether an array takes a binding for each element once some struct holds resources.
    counts_array_elements: bool = true, false;

    // Entry points

    /// What the user's entry function gets before its name, which its wrapper takes over.
    entry_function_prefix: &'static str = "src.", "@";
    /// Whether several functions may have the entry point's name. The last is taken.
    allows_overloaded_entry: bool = false, true;
    /// Whether the parameters of the entry function that are `uniform` or resources become globals.
    declares_entry_uniforms: bool = false, true;
    /// Whether `numthreads`, `domain`, `patchconstantfunc` and the like may be left out.
    has_optional_attributes: bool = false, true;
    /// Whether attributes go unchecked until an entry point reads them.
    ignores_unused_attributes: bool = false, true;
    /// Whether `[shader("Pixel")]` names a stage.
    ignores_case_of_stage: bool = false, true;
    /// Whether even a stage without outputs may return a value.
    allows_any_result: bool = false, true;
    /// Whether a semantic may be missing, repeated, unknown or misplaced.
    allows_any_semantic: bool = false, true;
    /// Whether a field's semantic beats that of the whole struct, except in a pixel shader's output.
    prefers_field_semantics: bool = false, true;
    /// Whether a system value may be declared with any numeric type.
    converts_system_values: bool = false, true;
    /// Whether each element of an array in a struct is an input or output of its own.
    splits_member_arrays: bool = false, true;
    /// Whether inputs and outputs are named after their variables, and not `in.var.SEMANTIC`.
    names_interface_as_declared: bool = false, true;
    /// Whether the clip or cull distances of one semantic stay within a register.
    aligns_distances: bool = false, true;
    /// Whether what passes from hull to domain shader is numbered alphabetically.
    sorts_tessellation_locations: bool = true, false;
}
