//! Reads and writes JVM class files. Knows nothing of Scala.

/// A class file that has not been decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RawClass {
    /// The internal name, such as `shapes/Circle$`.
    pub name: String,
    pub bytes: Vec<u8>,
}
