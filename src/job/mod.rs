//! Long renders: passes, checkpoints and shards.
