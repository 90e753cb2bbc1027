//! Running two scripts of one tick in the other order.

use std::collections::BTreeSet;

use super::command;
use crate::engines::ohrrpgce::Ohrrpgce;
use crate::engines::ohrrpgce::commands::{self, Class};
use crate::engines::ohrrpgce::script::uses::Use;
use crate::{Footprint, Reorder};

impl Reorder for Ohrrpgce {
    /// Only a script that keeps to globals, the reading of tags and presentation has a footprint. Any other command may wait, and so
    /// hold up whatever is under it.
    fn footprint(&self, trigger: &str) -> Option<Footprint> {
        let scripts = &self.game.scripts;
        let mut footprint = Footprint::default();
        let mut pending = vec![scripts.named(trigger)?];
        let mut seen = BTreeSet::from_iter(pending.clone());
        while let Some(script) = pending.pop() {
            for &used in &scripts.get(script).uses {
                match used {
                    Use::Call(callee, _) => pending.extend(seen.insert(callee).then_some(callee)),
                    Use::ReadsGlobal(global) => {
                        _ = footprint.reads.insert(format!("global[{global}]"))
                    }
                    Use::WritesGlobal(global) => {
                        _ = footprint.writes.insert(format!("global[{global}]"))
                    }
                    Use::Random => _ = footprint.writes.insert("random".into()),
                    Use::Command(command::CHECK_TAG, [Some(tag), ..]) => {
                        _ = footprint.reads.insert(format!("tag[{}]", tag.unsigned_abs()))
                    }
                    Use::Command(id, _) if commands::class(id) == Class::Presentation => {}
                    Use::Command(..) => return None,
                    Use::Tested(..) => {}
                }
            }
        }
        Some(footprint)
    }

    fn swap(&mut self, first: &str, second: &str) -> bool {
        let scripts = &self.game.scripts;
        self.state.session.swap =
            scripts.named(first).zip(scripts.named(second)).map(<[_; 2]>::from);
        self.state.session.swap.is_some()
    }
}
