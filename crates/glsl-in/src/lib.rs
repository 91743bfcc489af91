//! Reads GLSL and ESSL.
