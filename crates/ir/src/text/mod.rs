//! The IR as text, which parses back. It holds all of a module but its spans, and what linking adds.
//!
//! ```text
//! type t0 = pointer u32 Private none
//! global g0 t0 "count"
//! function f0 void "main" {
//!     %0 u32 = load g0
//!     %1 u32 = add %0 1:u32
//!     store g0 %1
//! }
//! entry "main" GLCompute 0 ( ) 1:u32 1:u32 1:u32
//! ```
//!
//! Each line is a list of words. A thing is declared before it is used, but for structs' members and functions.

mod fields;
mod parse;
mod print;

pub use parse::parse;
pub use print::print;

#[cfg(test)]
mod tests {
    #[test]
    fn what_direct3d_needs_parses_back() {
        let text = "\
module HLSL 660 platform Direct3D
type t0 = Sampler
type t1 = pointer t0 UniformConstant none
global g0 t1 \"shadow\" bound binding 1 is_binding_implicit true at Sampler 2 3 resource kind ComparisonSampler \
class Sampler texel f16 2 Unorm role Member declaration 4 request register Sampler 3 space 2
type t2 = pointer f32 Input none
global g1 t2 \"fog\" location 0 is_location_implicit true semantic \"FOG\" element 1 RowMajor
function f0 void \"main\" {
}
entry \"main\" Fragment 0 ( 1 ) root_signature \"CBV(b0),%20SRV(t0)\" wave_sizes ( 8 32 ) includes_helper_lanes true
";
        assert_eq!(super::print(&super::parse(text).unwrap()), text);
    }
}
