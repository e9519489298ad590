//! Tests of the crate through its public interface.

mod animation;
mod model;
mod pictures;
mod square;
mod text;
mod verify;
