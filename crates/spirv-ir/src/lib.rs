//! Between SPIR-V and the IR.
