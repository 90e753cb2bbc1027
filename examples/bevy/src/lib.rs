//! Fighters who are poisoned and who heal, as `bevy_ecs` systems.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use tickproof::{Engine, Error, Rate, Result, Setup, State, Trace};

const FULL_HEALTH: u32 = 10;
const TICKS_PER_SECOND: u32 = 10;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Poison(String),
    Cure(String),
}

#[derive(Component)]
struct Fighter {
    /// Traces use this, because an `Entity` changes whenever something else is spawned first.
    name: &'static str,
    health: u32,
}

#[derive(Component)]
struct Poisoned;

#[derive(Resource, Default)]
struct Clock(u32);

/// The harness's trace, lent to the world for one step.
#[derive(Resource, Default)]
struct Log(Trace);

fn count(mut clock: ResMut<Clock>) {
    clock.0 += 1;
}

fn each_second(clock: Res<Clock>) -> bool {
    clock.0.is_multiple_of(TICKS_PER_SECOND)
}

fn poison(mut fighters: Query<&mut Fighter, With<Poisoned>>, mut log: ResMut<Log>) {
    for mut fighter in &mut fighters {
        fighter.health = fighter.health.saturating_sub(3);
        log.0.fire("poison").with("fighter", fighter.name).because_of_input();
    }
}

fn heal(mut fighters: Query<&mut Fighter>, mut log: ResMut<Log>) {
    for mut fighter in &mut fighters {
        if (1..FULL_HEALTH).contains(&fighter.health) {
            fighter.health += 1;
            log.0.fire("heal").with("fighter", fighter.name);
        }
    }
}

fn bury(fighters: Query<(Entity, &Fighter)>, mut commands: Commands, mut log: ResMut<Log>) {
    for (entity, fighter) in fighters.iter().filter(|(_, fighter)| fighter.health == 0) {
        commands.entity(entity).despawn();
        log.0.fire("bury").with("fighter", fighter.name);
    }
}

pub struct Arena {
    world: World,
    schedule: Schedule,
    fighters: [(&'static str, Entity); 2],
}

impl Engine for Arena {
    const NAME: &str = "arena";
    type Input = Input;

    fn start(_: &Setup) -> Result<Self> {
        let mut world = World::new();
        world.init_resource::<Clock>();
        world.init_resource::<Log>();
        let fighters =
            ["knight", "rogue"].map(|name| (name, world.spawn(Fighter { name, health: 8 }).id()));

        #[cfg(not(feature = "swapped"))]
        let health = (poison, heal, bury).chain();
        #[cfg(feature = "swapped")]
        let health = (heal, poison, bury).chain();

        let mut schedule = Schedule::default();
        schedule.add_systems((count, health.run_if(each_second)).chain());
        Ok(Self { world, schedule, fighters })
    }

    fn apply(&mut self, input: &Input, _: &mut Trace) -> Result<()> {
        let (Input::Poison(name) | Input::Cure(name)) = input;
        let found = self.fighters.iter().find(|(known, _)| known == name);
        let (_, entity) =
            found.ok_or_else(|| Error::new(format!("no fighter is named `{name}`")))?;
        match (self.world.get_entity_mut(*entity), input) {
            (Ok(mut fighter), Input::Poison(_)) => _ = fighter.insert(Poisoned),
            (Ok(mut fighter), Input::Cure(_)) => _ = fighter.remove::<Poisoned>(),
            // The dead are beyond both.
            (Err(_), _) => {}
        }
        Ok(())
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        std::mem::swap(trace, &mut self.world.resource_mut::<Log>().0);
        self.schedule.run(&mut self.world);
        std::mem::swap(trace, &mut self.world.resource_mut::<Log>().0);
        Ok(())
    }

    fn rate(&self) -> Rate {
        Rate::per_second(TICKS_PER_SECOND)
    }

    fn state(&self, state: &mut State) {
        for (name, entity) in self.fighters {
            let health = self.world.get::<Fighter>(entity).map_or(0, |fighter| fighter.health);
            state.put(format_args!("{name}.health"), &health);
        }
    }
}
