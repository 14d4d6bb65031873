//! A chapter as Markdown: its fences, what is written on them, and the files that its text came from.

pub mod attributes;
pub mod fence;
pub mod origins;
pub mod splice;
