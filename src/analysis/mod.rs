//! Questions about runs, each answered once for all engines.

pub(crate) mod check;
#[cfg(feature = "cli")]
pub(crate) mod coverage;
pub(crate) mod describe;
pub(crate) mod expect;
pub(crate) mod explain;
#[cfg(feature = "cli")]
pub(crate) mod explore;
pub(crate) mod names;
#[cfg(feature = "cli")]
pub(crate) mod races;
#[cfg(feature = "cli")]
pub(crate) mod shrink;
pub(crate) mod why;
