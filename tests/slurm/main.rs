//! `spherule submit`, on a mock of Slurm and, through `.ci/slurm`, on a real one.

mod data_sets;
mod mock;
mod queued;
mod real;
mod refusals;
mod site;
