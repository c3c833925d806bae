//! From a description to a stage: reading files and framing the view.
