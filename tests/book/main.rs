//! The command line, on small books in temporary folders.

mod blocks;
mod check;
mod commands;
mod excerpts;
mod limits;
mod markdown;
mod mdbook;
mod scalac;
mod scope;
mod support;
