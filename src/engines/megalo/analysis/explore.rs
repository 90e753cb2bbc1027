//! What the search behind `init` can try.

use super::scene::Scene;
use super::variants::variants;
use crate::engines::megalo::machine::World;
use crate::engines::megalo::{Cause, Input, Species};
use crate::{Explore, Step};

impl Explore<Input> for World {
    fn candidates(&self) -> Vec<Input> {
        let scene = Scene::of(self);
        let mut inputs = vec![Input::HostMigration];
        for &player in &scene.players {
            inputs.extend(scene.players.iter().map(|killer| Input::kill(player, *killer)));
            let killer = scene.enemy_of(player);
            for (cause, headshot) in
                [(Some(Cause::Melee), false), (Some(Cause::Assassination), false), (None, true)]
            {
                inputs.push(Input::Kill {
                    victim: player,
                    killer,
                    cause,
                    headshot,
                    assist: None,
                    damage: None,
                });
            }
            inputs.extend([
                Input::Die { player },
                Input::Species { player, species: Species::Elite },
            ]);
            if scene.is_alive(player) {
                inputs.extend([
                    Input::Leave { player, area: None },
                    Input::Drop { player, object: None },
                ]);
                inputs.extend(scene.areas.iter().map(|area| scene.enter(player, *area)));
                let items = scene.items.iter().filter(|item| scene.may_take(player, **item));
                inputs.extend(items.map(|item| scene.pick_up(player, *item)));
            }
        }
        for &item in &scene.items {
            inputs.extend([scene.destroy(item), Input::OutOfBounds { object: scene.name(item) }]);
        }
        inputs.extend(scene.players.last().map(|player| Input::Quit { player: *player }));
        let newcomer = self.players.iter().position(|player| !player.is_present);
        inputs.extend(newcomer.map(|number| Input::Join { player: number as u8, team: None }));
        inputs
    }

    fn hints(&self, trigger: &str) -> Vec<Vec<Step<Input>>> {
        let Some(index) = self.program.trigger_named(trigger) else { return Vec::new() };
        Scene::of(self).plans(&self.program.survey().needs[index])
    }

    fn variants(&self) -> Vec<Vec<(String, String)>> {
        variants(&self.program)
    }

    fn work(&self) -> Option<u64> {
        Some(self.work)
    }
}
