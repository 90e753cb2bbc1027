//! What the search behind `init` can try.

use crate::Explore;
use crate::engines::megalo::Input;
use crate::engines::megalo::machine::World;

impl Explore<Input> for World {
    fn candidates(&self) -> Vec<Input> {
        let players: Vec<_> = self.present().map(|number| number as u8).collect();
        players
            .iter()
            .flat_map(|victim| players.iter().map(|killer| Input::kill(*victim, *killer)))
            .collect()
    }

    fn work(&self) -> Option<u64> {
        Some(self.work)
    }
}
