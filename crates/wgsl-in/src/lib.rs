//! Reads WGSL.
