//! A folder of recordings with their goldens: finding them, checking them and blessing them.

mod case;
mod check;
#[cfg(any(feature = "cli", feature = "test"))]
mod find;

pub(crate) use case::{Case, RECORDINGS};
pub(crate) use check::{Outcome, Status, bless, verify};
#[cfg(any(feature = "cli", feature = "test"))]
pub(crate) use find::Suite;
