//! The rules that concern more than one statement. The first two read the syntax tree, the others the IR.

pub mod behavior;
pub mod order;

pub mod alias;
pub mod uniformity;
