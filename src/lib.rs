//! Streams CloudEvents through a compiled transformer spec.
