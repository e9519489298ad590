//! End-to-end tests of the binary. They need nothing but the checkout.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod diff;
mod reference;
mod support;
