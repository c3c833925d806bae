//! From particles to shapes and colours.
