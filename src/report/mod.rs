//! Results as people and other programs read them.
//!
//! Text for people is built with its colours in. Whoever prints it strips them where they are not
//! wanted. Users' own text goes through [`Plain`](crate::text::Plain) on the way in.

#[cfg(feature = "cli")]
pub(crate) mod changelog;
#[cfg(feature = "cli")]
pub(crate) mod coverage;
pub(crate) mod difference;
#[cfg(feature = "cli")]
pub(crate) mod html;
#[cfg(feature = "cli")]
pub(crate) mod init;
#[cfg(feature = "cli")]
pub(crate) mod junit;
pub(crate) mod outcome;
#[cfg(feature = "cli")]
pub(crate) mod races;
pub(crate) mod style;
#[cfg(feature = "cli")]
pub(crate) mod trace;
#[cfg(feature = "cli")]
pub(crate) mod why;
