//! The lab against real servers. Tests share one supervisor per API version, each in a namespace of its own.

mod admission;
mod demo;
mod lifecycle;
mod processes;
mod support;
