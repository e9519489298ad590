//! The debugger's front ends.

pub(crate) mod plain;
mod world;

pub(crate) use plain::Echo;
pub(crate) use world::World;
