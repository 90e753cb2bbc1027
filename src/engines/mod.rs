//! The built-in engines, each behind the cargo feature of its name.

#[cfg(feature = "process")]
pub(crate) mod process;

#[cfg(feature = "tiberian-sun")]
pub mod tiberian_sun;
#[cfg(feature = "tiberian-sun")]
pub use tiberian_sun::TiberianSun;

#[cfg(feature = "ohrrpgce")]
pub mod ohrrpgce;
#[cfg(feature = "ohrrpgce")]
pub use ohrrpgce::Ohrrpgce;

#[cfg(feature = "megalo")]
pub mod megalo;
#[cfg(feature = "megalo")]
pub use megalo::Megalo;

impl crate::Harness {
    /// A harness for all the built-in engines that are compiled in.
    #[allow(clippy::let_and_return, reason = "which engine is last depends on the features")]
    pub fn builtin() -> Self {
        let harness = Self::empty();

        #[cfg(feature = "tiberian-sun")]
        let harness = harness.with::<TiberianSun>();

        #[cfg(feature = "ohrrpgce")]
        let harness = harness.with::<Ohrrpgce>();

        #[cfg(feature = "megalo")]
        let harness = harness.with::<Megalo>();

        harness
    }
}
