//! Prints the typed tree in the notation of glslang.
