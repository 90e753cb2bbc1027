//! The built-in engines, each behind the cargo feature of its name.

#[cfg(feature = "process")]
pub(crate) mod process;

// Tiberian Sun

// The OHRRPGCE

// Megalo

impl crate::Harness {
    /// A harness for all the built-in engines that are compiled in.
    pub fn builtin() -> Self {
        let harness = Self::empty();

        // Tiberian Sun

        // The OHRRPGCE

        // Megalo

        harness
    }
}
