//! The size of the optimiser's output beside that of `spirv-opt -O`.

use hachure::{Language, Optimization};

use crate::corpus::Case;
use crate::khronos::Libraries;

const HEADER_WORDS: usize = 5;
const OP_FUNCTION: u32 = 54;

/// The instructions from the first function on.
fn count(module: &[u32]) -> usize {
    let starts = std::iter::successors(Some(HEADER_WORDS), |&at| Some(at + (module.get(at)? >> 16) as usize));
    starts
        .map_while(|at| module.get(at))
        .skip_while(|&word| word & 0xffff != OP_FUNCTION)
        .count()
}

pub fn compare(modules: &[Case], khronos: &Libraries) {
    let optimize = crate::compiler(Language::Spirv, "spirv", Optimization::Speed);
    let both = |case: &Case| {
        let ours = case.with_bytes(optimize(case)?.into_bytes());
        Some([count(&ours.words), count(&khronos.optimize(&case.words)?)])
    };
    let counts: Vec<[usize; 2]> = modules.iter().filter_map(both).collect();
    let [ours, theirs] = [0, 1].map(|side| counts.iter().map(|it| it[side]).sum::<usize>());
    let ratio = ours as f64 / theirs as f64;
    println!(
        "\nIn {} modules, -O leaves {ours} instructions and spirv-opt {theirs}: {ratio:.2} times.",
        counts.len()
    );
}
