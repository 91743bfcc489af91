//! The functions of `spirv_cross_c.h`, whose comments are their contract. Programs keep that header.
//!
//! Callers ask and edit by SPIR-V id, and hachure's IR has no ids. So `module` keeps the SPIR-V in a form that can be
//! edited, questions are answered from that, and compiling hands its words to hachure.
//!
//! Contexts share nothing. As in the original, one thread at a time may use a context and what it owns.
#![allow(clippy::missing_safety_doc, reason = "the header has the contract")]

#[macro_use]
mod boundary;

mod compile;
mod constants;
mod context;
mod decorations;
mod entry_points;
mod glsl;
mod hlsl;
mod layout;
mod module;
mod msl;
mod msl_structs;
mod resources;
mod types;
mod usage;
