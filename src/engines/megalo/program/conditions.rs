//! The signature of every condition.

use super::Param::{AnyIn, In, Word};
use super::Spec;
use super::Type::{Object, Player, Team, Timer};
use super::Version::Beta;
use super::actions::{FILTER, OBJECT, PLAYER, TEAM, TYPE};
use super::call::field;
use super::words::{COMPARISONS, DEATHS, DISPOSITIONS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asks {
    If,
    InArea,
    Died,
    Disposition,
    Expired,
    IsType,
    TeamActive,
    OutOfBounds,
    Assisted,
    MatchesFilter,
    PlayerActive,
    EquipmentActive,
    Spartan,
    Elite,
    /// It cannot hold in a match.
    Never,
}

/// In the order of their compiled numbers, from 1.
#[rustfmt::skip]
pub static CONDITIONS: [Spec<Asks>; 17] = [
    Spec::new("if", Asks::If, &[field("left", AnyIn), field("comparison", Word(&COMPARISONS)), field("right", AnyIn)]).wire(&[0, 2, 1]),
    Spec::new("object_in_area", Asks::InArea, &[OBJECT, field("area", In(Object))]),
    Spec::new("player_died", Asks::Died, &[PLAYER, field("how", Word(&DEATHS))]),
    Spec::new("team_disposition", Asks::Disposition, &[TEAM, field("disposition", Word(&DISPOSITIONS)), field("other", In(Team))]).wire(&[0, 2, 1]),
    Spec::new("timer_expired", Asks::Expired, &[field("timer", In(Timer))]),
    Spec::new("object_is_type", Asks::IsType, &[OBJECT, TYPE]),
    Spec::new("team_is_active", Asks::TeamActive, &[TEAM]),
    Spec::new("object_out_of_bounds", Asks::OutOfBounds, &[OBJECT]),
    Spec::new("player_is_fire_team_leader", Asks::Never, &[PLAYER]),
    Spec::new("player_assisted_with_kill", Asks::Assisted, &[PLAYER, field("victim", In(Player))]),
    Spec::new("object_matches_filter", Asks::MatchesFilter, &[OBJECT, FILTER]),
    Spec::new("player_is_active", Asks::PlayerActive, &[PLAYER]),
    Spec::new("equipment_is_active", Asks::EquipmentActive, &[OBJECT]).since(Beta),
    Spec::new("player_is_spartan", Asks::Spartan, &[PLAYER]).since(Beta),
    Spec::new("player_is_elite", Asks::Elite, &[PLAYER]).since(Beta),
    Spec::new("player_is_editor", Asks::Never, &[PLAYER]).since(Beta),
    Spec::new("game_is_forge", Asks::Never, &[]).since(Beta),
];
