//! A folder of recordings with their goldens: finding them, checking them and blessing them.

mod check;
mod find;

pub(crate) use check::{Outcome, Status, bless, verify};
pub(crate) use find::{Case, RECORDINGS, Suite};
