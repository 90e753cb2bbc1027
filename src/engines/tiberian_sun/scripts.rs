//! The 53 kinds of step in a team's script.

use super::program::Variable;

/// One line of a script.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub name: &'static str,
    pub order: Order,
    pub argument: i32,
    /// The team that a change of team leads to, where that is known.
    pub team: Option<usize>,
}

/// What the model does for a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// Lasts until the world has done it, which a `team_step` input reports.
    World,
    /// Takes one frame, and changes nothing that a trigger can test.
    Instant,
    /// Never finishes, so the steps after it never run.
    Forever,
    Guard,
    Jump,
    Win,
    Lose,
    Global(bool),
    Local(bool),
    ChangeTeam,
    ChangeHouse,
    SelfDestruct,
    DeleteMembers,
    StormStart,
    StormStop,
}

impl Step {
    /// The game does nothing for an id that it does not know, and so never moves on from it.
    pub fn new(id: i32, argument: i32) -> Self {
        let known = usize::try_from(id).ok().and_then(|id| TABLE.get(id));
        let (name, order) = known.copied().unwrap_or(("unknown_step", Order::Forever));
        Self { name, order, argument, team: None }
    }

    /// The step that follows this one, which is at `index`. It may be past the script's end.
    pub fn next(self, index: usize) -> Option<usize> {
        match self.order {
            Order::Forever | Order::ChangeTeam => None,
            // Jumps count lines from 1.
            Order::Jump => {
                Some(usize::try_from(self.argument).map_or(usize::MAX, |n| n.wrapping_sub(1)))
            }
            _ => Some(index + 1),
        }
    }

    /// The variable that it writes, and the value.
    pub fn writes(self) -> Option<(Variable, bool)> {
        match self.order {
            Order::Local(value) => Some((Variable::local(self.argument)?, value)),
            Order::Global(value) => Some((Variable::global(self.argument)?, value)),
            _ => None,
        }
    }
}

/// The steps that run from `start` on, in order, each once.
pub(super) fn path(steps: &[Step], start: usize) -> impl Iterator<Item = (usize, Step)> {
    let mut seen = 0u64;
    let mut next = Some(start);
    std::iter::from_fn(move || {
        let index = next?;
        let step = *steps.get(index)?;
        let bit = 1 << index;
        next = step.next(index);
        let is_new = seen & bit == 0;
        seen |= bit;
        is_new.then_some((index, step))
    })
}

/// Makes a team rest on the jump that closes a loop which runs by itself and changes nothing, such
/// as "panic, jump to 1", so that it does not fill the trace for ever.
pub(super) fn without_idle_loops(mut steps: Vec<Step>) -> Vec<Step> {
    for index in 0..steps.len() {
        let goes_back = steps[index].next(index).is_some_and(|next| next <= index);
        let is_idle =
            |step: Step| matches!(step.order, Order::Instant | Order::Guard | Order::Jump);
        let last = path(&steps, index).last().and_then(|(last, step)| step.next(last));
        if goes_back && last == Some(index) && path(&steps, index).all(|(_, step)| is_idle(step)) {
            steps[index].order = Order::Forever;
        }
    }
    steps
}

/// The game reads keys 0 to 49 of a script's section.
pub(super) const STEPS_MAX: usize = 50;

#[rustfmt::skip]
const TABLE: [(&str, Order); 53] = [
    /*  0 */ ("attack", Order::World),
    /*  1 */ ("attack_waypoint", Order::World),
    /*  2 */ ("go_berserk", Order::Instant),
    /*  3 */ ("move_to_waypoint", Order::World),
    /*  4 */ ("move_to_cell", Order::World),
    /*  5 */ ("guard", Order::Guard),
    /*  6 */ ("jump", Order::Jump),
    /*  7 */ ("win", Order::Win),
    /*  8 */ ("unload", Order::World),
    /*  9 */ ("deploy", Order::World),
    /* 10 */ ("follow_friendlies", Order::World),
    /* 11 */ ("do_this", Order::Forever),
    /* 12 */ ("set_global", Order::Global(true)),
    /* 13 */ ("idle_animation", Order::Instant),
    /* 14 */ ("load_transport", Order::World),
    /* 15 */ ("spy", Order::World),
    /* 16 */ ("patrol", Order::World),
    /* 17 */ ("change_script", Order::Forever),
    /* 18 */ ("change_team", Order::ChangeTeam),
    /* 19 */ ("panic", Order::Instant),
    /* 20 */ ("change_house", Order::ChangeHouse),
    /* 21 */ ("scatter", Order::Instant),
    /* 22 */ ("go_to_shroud", Order::World),
    /* 23 */ ("lose", Order::Lose),
    /* 24 */ ("play_speech", Order::Instant),
    /* 25 */ ("play_sound", Order::Instant),
    /* 26 */ ("play_movie", Order::Instant),
    /* 27 */ ("play_music", Order::Instant),
    /* 28 */ ("reduce_tiberium", Order::Instant),
    /* 29 */ ("begin_production", Order::Instant),
    /* 30 */ ("fire_sale", Order::Instant),
    /* 31 */ ("self_destruct", Order::SelfDestruct),
    /* 32 */ ("ion_storm_start", Order::StormStart),
    /* 33 */ ("ion_storm_stop", Order::StormStop),
    /* 34 */ ("center_view", Order::Instant),
    /* 35 */ ("reshroud_map", Order::Instant),
    /* 36 */ ("reveal_map", Order::Instant),
    /* 37 */ ("delete_members", Order::DeleteMembers),
    /* 38 */ ("clear_global", Order::Global(false)),
    /* 39 */ ("set_local", Order::Local(true)),
    /* 40 */ ("clear_local", Order::Local(false)),
    /* 41 */ ("unpanic", Order::Instant),
    /* 42 */ ("force_facing", Order::World),
    /* 43 */ ("wait_until_loaded", Order::World),
    /* 44 */ ("unload_truck", Order::Instant),
    /* 45 */ ("load_truck", Order::Instant),
    /* 46 */ ("attack_building", Order::World),
    /* 47 */ ("move_to_building", Order::World),
    /* 48 */ ("scout", Order::World),
    /* 49 */ ("success", Order::Instant),
    /* 50 */ ("flash", Order::Instant),
    /* 51 */ ("play_animation", Order::Instant),
    /* 52 */ ("talk_bubble", Order::Instant),
];
