//! Running two triggers in the other order, and what each can touch.

use super::TiberianSun;
use super::actions::{Action, Op, Target};
use super::events::Test;
use super::program::{Program, TriggerType};
use crate::{Footprint, Reorder};

/// Objects, teams and house tallies. What happens to them can set off any tag that they hold.
const WORLD: &str = "world";

impl Reorder for TiberianSun {
    fn footprint(&self, trigger: &str) -> Option<Footprint> {
        let program = &*self.program;
        let mut footprint = Footprint::default();
        let mut reached = vec![program.names.triggers.get(trigger)?];
        let mut next = 0;
        while let Some(&index) = reached.get(next) {
            next += 1;
            let trigger = &program.triggers[index];
            read(trigger, &mut footprint);
            for action in &trigger.actions {
                write(program, action, &mut footprint)?;
                if let (Op::Force, &Target::Trigger(forced)) = (action.op, &action.target)
                    && !reached.contains(&forced)
                {
                    reached.push(forced);
                }
            }
        }
        Some(footprint)
    }

    fn silent_pairs(&self, fired: &str) -> Vec<[String; 2]> {
        let latest = self.game.displaced.iter().filter(|(frame, _)| frame + 1 == self.game.frame);
        let pairs =
            latest.map(|(_, pair)| pair.map(|index| self.program.triggers[index].id.clone()));
        pairs.filter(|[first, _]| first == fired).collect()
    }

    fn swap(&mut self, first: &str, second: &str) -> bool {
        let (program, game) = (&*self.program, &mut self.game);
        let [firsts, seconds] = [first, second].map(|id| {
            let instances =
                program.names.triggers.get(id).into_iter().flat_map(|i| game.instances(i));
            instances.filter(|&index| !game.triggers[index].is_doomed).collect::<Vec<_>>()
        });
        firsts
            .iter()
            .any(|&one| seconds.iter().any(|&other| one != other && game.swap(program, one, other)))
    }
}

fn read(trigger: &TriggerType, footprint: &mut Footprint) {
    footprint.reads.insert(trigger.switch.clone());
    for event in &trigger.events {
        let name = match (event.test, event.variable()) {
            (_, Some((variable, _))) => variable.subject(),
            (Test::TimerExpired, _) => "timer",
            _ if event.is_about_a_house() => WORLD,
            _ => continue,
        };
        footprint.reads.insert(name.into());
    }
}

/// Gives `None` for an action that can set off other triggers through the world.
///
/// The random numbers are left out. The real game draws from the same stream for everything else
/// that it simulates, so no mission can depend on which trigger gets which.
fn write(program: &Program, action: &Action, footprint: &mut Footprint) -> Option<()> {
    let name = match (action.op, &action.target) {
        _ if let Some((variable, _)) = action.writes() => variable.subject(),
        (Op::Enable | Op::Disable | Op::DestroyTrigger, &Target::Trigger(target)) => {
            &program.triggers[target].switch
        }
        (Op::Win | Op::Lose | Op::AnnounceWin | Op::AnnounceLose | Op::ForceEnd, _) => "verdict",
        (Op::Timer(_), _) => "timer",
        (Op::StormStart | Op::StormStop | Op::LightStep | Op::LightRate | Op::LightTarget, _) => {
            "light"
        }
        (Op::CreateTeam | Op::DestroyTeam | Op::Reinforce | Op::ReinforceAt | Op::Hunt, _) => WORLD,
        (Op::GiveCredits | Op::CreateBuilding | Op::DeleteAttached, _) => WORLD,
        (Op::ChangeHouse | Op::AllChangeHouse | Op::DestroyAttached | Op::SellAttached, _) => {
            return None;
        }
        (Op::DestroyHouse | Op::DestroyTag, _) => return None,
        _ => return Some(()),
    };
    footprint.writes.insert(name.into());
    Some(())
}
