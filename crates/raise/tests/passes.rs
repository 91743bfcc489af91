//! Each pass, from the IR of `passes/NAME.ir` to that of `passes/NAME.after.ir`.

use std::path::Path;

use base::Result;
use hachure_raise::{self as raise, BufferRules, Options, Outermost, Record, Rules, SampleMask, polish};
use ir::{Module, Op, Scalar, Space};

#[track_caller]
fn check<T>(name: &str, pass: impl FnOnce(&mut Module) -> Result<T>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes").join(name);
    let mut module = ir::text::parse(&std::fs::read_to_string(path.with_extension("ir")).unwrap()).unwrap();
    ir::verify(&module).unwrap();
    passes::remove_dead_code(&mut module).unwrap();
    let before = ir::text::print(&module);
    pass(&mut module).unwrap();
    ir::verify_raised(&module).unwrap();
    passes::remove_dead_code(&mut module).unwrap();
    let after = ir::text::print(&module);
    assert_ne!(after, before, "the pass has something to do");
    expect_test::expect_file![path.with_extension("after.ir")].assert_eq(&after);
}

/// A test for each name, which runs the pass beside it on `$module`.
macro_rules! tests {
    ($module:ident; $($name:ident: $pass:expr;)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name), |$module| $pass);
        }
    )*};
}

tests! {
    module;
    adjust_position: raise::adjust_position(module, &flipping());
    bring_into_entry: raise::bring_into_entry(module, &[spirv::Op::EmitVertex]);
    compute_operations: raise::compute_operations(module);
    drop_untested_depth: raise::apply(module, raise::drop_untested_depth);
    end_loops_after_discards: raise::end_loops_after_discards(module);
    expand_bits: expanding(module, Op::BitFieldExtract);
    expand_math: expanding(module, Op::Mod);
    expand_shapes: expanding(module, Op::OuterProduct);
    expand_subgroup: expanding(module, Op::VoteEqual);
    fence_atomics: raise::fence_atomics(module);
    flatten: raise::flatten(module, |module, global| module.pointer_of(global).pointee.is_matrix());
    flatten_chains: raise::apply(module, raise::flatten_chains);
    gather: gathering(module, Space::Output, None);
    gather_arrays: gathering(module, Space::Input, Some(2));
    lower_to_words: laying_out(module, Space::Uniform, &[]);
    make_indices_constant: raise::make_indices_constant(module, |_, _| true);
    merge_components: raise::merge_components(module, |_, _| true);
    qualify_resources: raise::apply(module, raise::qualify_resources);
    realize_layouts: laying_out(module, Space::StorageBuffer, &[Rules::Wgsl]);
    replace_built_ins: raise::replace_built_ins(module, |b, _| Ok(Some(b.number(7u32))));
    retype_built_ins: raise::retype_built_ins(module, |_| Some(Scalar::U32), SampleMask::Scalar);
    split_combined: raise::apply(module, raise::split_combined);
    split_whole_accesses: raise::split_whole_accesses(module, |module, _, it| module.types.is_array(it.pointee));
    store_initializers: raise::store_initializers(module);
    strip_unused: raise::apply(module, raise::strip_unused);
    switches_to_branches: raise::switches_to_branches(module, |_| true);

    forward_copies: polish::forward_copies(module);
    pass_by_value: polish::pass_by_value(module);
    recover_conditionals: polish::recover_conditionals(module);
    share_counters: polish::share_counters(module);
    store_to_swizzles: polish::store_to_swizzles(module);
    tidy: polish::tidy(module);
    unwrap_bodies: polish::unwrap_bodies(module);
}

fn flipping() -> Options {
    let mut options = Options::default();
    options.flip_y = true;
    options.clip_depth = raise::ClipDepth::ToNegativeOneToOne;
    options
}

fn expanding(module: &mut Module, lacking: Op) -> Result<()> {
    raise::expand(module, |_, operation| operation.op == lacking)
}

fn gathering(module: &mut Module, space: Space, vertices: Option<u32>) -> Result<ir::Global> {
    let globals: Vec<_> = module
        .globals
        .handles()
        .filter(|&it| module.pointer_of(it).space == space)
        .collect();
    let vertices = vertices.map(|count| module.number(count));
    raise::gather(
        module,
        Record { name: "all".into(), type_name: "All".into(), space, globals: &globals, vertices },
    )
}

fn laying_out(module: &mut Module, space: Space, choices: &'static [Rules]) -> Result<raise::Blocks> {
    let rules = BufferRules { choices, outermost: Outermost::Struct };
    raise::realize_layouts(module, |_, pointer| (pointer.space == space).then_some(rules))
}
