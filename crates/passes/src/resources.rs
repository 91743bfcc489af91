//! Traces each use of a resource to its global.
