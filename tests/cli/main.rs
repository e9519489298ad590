//! End-to-end tests of the binary. They need nothing but the checkout.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod dialects;
mod diff;
mod examples;
mod machine;
mod pseudo;
mod reference;
mod saved_files;
mod snippet;
mod support;
mod syscalls;
