//! Each flag sets the library's option that the manual says, and no other. The library's tests show what those do.

use clap::Parser;
use hachure::Target;
use hachure::text::{MslOptions, MslPlatform, MslSubgroups};

use super::MslFlags;

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Command {
    #[command(flatten)]
    flags: MslFlags,
}

fn options(flags: &str) -> MslOptions {
    let command = Command::parse_from(flags.split_whitespace());
    let Ok(Target::Msl(options)) = command.flags.target(&mut hachure::Options::default()) else { panic!("{flags}") };
    options
}

const SETTINGS: &[(&str, &str)] = &[
    ("--msl-discrete-descriptor-set 2", "separate-set=2"),
    ("--msl-device-argument-buffer 2", "device-set=2"),
    ("--msl-dynamic-buffer 1 2", "argument-buffers dynamic-buffer=1.2"),
    ("--msl-inline-uniform-block 1 2", "argument-buffers inline-buffer=1.2"),
    ("--msl-runtime-array-rich-descriptor", "sized-tables"),
    ("--msl-force-active-argument-buffer-resources", "whole-sets"),
    ("--msl-replace-recursive-inputs", "untyped-buffers"),
    ("--msl-combined-sampler-suffix S", "sampler-suffix=S"),
    ("--msl-texture-1d-as-2d", "textures-1d-as-2d"),
    ("--msl-emulate-cube-array", "cube-arrays-as-2d"),
    ("--msl-arrayed-subpass-input", "layered-subpass-inputs"),
    ("--msl-swizzle-texture-samples", "swizzle-textures"),
    ("--msl-sample-dref-lod-array-as-grad", "compare-by-gradients"),
    ("--msl-agx-manual-cube-grad-fixup", "project-cube-gradients"),
    ("--msl-no-readwrite-texture-fences", "no-texture-fences"),
    ("--msl-r32ui-linear-texture-align 64", "row-alignment=64"),
    ("--msl-r32ui-linear-texture-align-constant-id 9", "row-alignment-id=9"),
    ("--msl-shader-input 1 u8 3", "input-format=1,u8,3"),
    ("--msl-shader-output 1 other 3", "output-format=1,any32,3"),
    ("--msl-no-clip-distance-user-varying", "no-clip-varyings"),
    ("--msl-default-point-size 2", "point-size=2"),
    ("--msl-disable-rasterization", "rasterization=off"),
    ("--msl-auto-disable-rasterization", "rasterization=if-positioned"),
    ("--msl-capture-output", "capture-vertices"),
    ("--msl-emulate-reversed-depth-viewport", "reversed-viewports"),
    ("--msl-emulate-depth-clip-enable", "depth-ranges"),
    ("--msl-multiview", "views=instanced"),
    ("--msl-multiview --msl-multiview-no-layered-rendering", "views=passes"),
    ("--msl-view-index-from-device-index", "views=device"),
    ("--msl-enable-frag-output-mask 0xfffffff9", "dropped-colors=6"),
    ("--msl-disable-frag-depth-builtin", "drop-depth"),
    ("--msl-disable-frag-stencil-ref-builtin", "drop-stencil"),
    ("--msl-pad-fragment-output", "pad-colors"),
    ("--msl-additional-fixed-sample-mask 22", "sample-mask=0x22"),
    ("--msl-force-sample-rate-shading", "shade-samples"),
    ("--msl-input-attachment-is-ds-attachment", "pass-depth-through"),
    ("--msl-check-discarded-frag-stores", "guard-discarded-stores"),
    ("--msl-force-frag-execution", "hide-discards"),
    ("--msl-no-manual-helper-invocation-updates", "no-helper-tracking"),
    ("--msl-domain-lower-left", "lower-left-domain"),
    ("--msl-emulate-subgroups", "subgroups=single"),
    ("--msl-fixed-subgroup-size 16", "subgroup-size=16"),
    ("--msl-dispatch-base", "dispatch-base"),
    ("--msl-invariant-float-math", "precise-arithmetic"),
    ("--msl-force-native-arrays", "plain-arrays"),
    ("--msl-add-shader-input 1 u16 2 patch", "input-format=1,u16,2,patch"),
    ("--msl-add-shader-output 1 any16 2 vertex", "output-format=1,any16,2"),
    ("--msl-force-frag-with-side-effects-execution", "hide-discards"),
];

#[test]
fn flags_are_settings() {
    for &(flags, settings) in SETTINGS {
        let mut expected = options("");
        for setting in settings.split(' ') {
            match setting {
                "argument-buffers" => expected.argument_buffers = true,
                _ => expected.set(setting).unwrap(),
            }
        }
        assert_ne!(expected, options(""), "{settings}");
        assert_eq!(options(flags), expected, "{flags}");
    }
}

#[test]
fn flags_undo_the_defaults() {
    let default = options("");
    assert!(default.spirv_cross_interface && default.first_tier);
    assert!(default.control_attributes && default.evaluation_attributes);
    assert_eq!(default.texel_buffer_width.map(u32::from), Some(4096));
    assert_eq!(default.sampler_suffix.as_deref(), Some("Smplr"));

    assert!(!options("--msl-argument-buffer-tier 1").first_tier);
    assert!(!options("--msl-raw-buffer-tese-input").evaluation_attributes);
    assert!(options("--msl-multi-patch-workgroup").multi_patch);
    assert!(options("--msl-vertex-for-tessellation").vertex_for_tessellation);
    assert_eq!(options("--msl-texture-buffer-native").texel_buffer_width, None);
    assert_eq!(options("--msl-multiview-no-layered-rendering"), default);

    let ios = options("--msl-ios");
    assert_eq!((ios.platform, ios.subgroups), (MslPlatform::Ios, MslSubgroups::Quad));
    assert_eq!(options("--msl-ios --msl-ios-use-simdgroup-functions").subgroups, MslSubgroups::Simd);
}
