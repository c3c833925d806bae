//! Notes and warnings.
