//! Questions about runs, each answered once for all engines.

pub(crate) mod check;
pub(crate) mod describe;
pub(crate) mod expect;
pub(crate) mod explain;
pub(crate) mod names;
pub(crate) mod why;
