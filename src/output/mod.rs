//! From film to pixels to files.
