//! Where each value lives in the machine's one array of cells.
//!
//! The array is a row of equal records. A player, team or object *handle* is the index of its
//! record's first cell, so a member is one addition away. Record 0 stays zero: it is `none`, whose
//! members read as 0 and `none` with no special case.

use super::Type;

/// A player, a team or an object; or 0 for none.
pub type Handle = i32;

pub const NONE: Handle = 0;
pub const STRIDE: usize = 80;

pub const TEAM_COUNT: usize = 9;
pub const NEUTRAL: usize = 8;
pub const PLAYER_COUNT: usize = 16;

pub const GLOBALS: usize = STRIDE;
/// The round, sudden death and grace period timers.
pub const CLOCKS: usize = GLOBALS + 64;
pub const OPTIONS: usize = 2 * STRIDE;
pub const BUILTINS: usize = OPTIONS + 16;
pub const CONTEXT: usize = OPTIONS + 48;
/// The handle of each player who has joined, by number.
pub const ROSTER: usize = OPTIONS + 64;
pub const TEMPORARIES: usize = 3 * STRIDE;
/// The record of settings that are for everyone.
pub const SCREEN: usize = 4 * STRIDE;
pub const TEAMS: usize = 5 * STRIDE;
pub const PLAYERS: usize = TEAMS + TEAM_COUNT * STRIDE;
pub const OBJECTS: usize = PLAYERS + PLAYER_COUNT * STRIDE;

/// Where each type's variables start, by [`Type`]. A timer is two cells: its value, then its rate.
const GLOBAL_STARTS: [usize; 5] = [0, 16, 32, 40, 48];
const TEMPORARY_STARTS: [usize; 5] = [0, 24, 24, 40, 52];
const MEMBER_STARTS: [usize; 5] = [0, 8, 16, 20, 24];

// Cells of a record, after its variables.
pub const TEAM: usize = 32;

pub const SCORE: usize = 33;
pub const STATS: usize = 34;
pub const MONEY: usize = 38;
pub const RATING: usize = 39;
pub const BODY: usize = 40;
pub const FIRETEAM: usize = 41;
pub const TRAITS: usize = 42;
pub const WIDGETS_SHOWN: usize = 58;
/// The last value of each kind of setting on a player, a team or everyone.
pub const SIDE_SETTINGS: usize = 62;

pub const USER_DATA: usize = 33;
pub const HEALTH: usize = 34;
pub const SHIELD: usize = 35;
pub const HEALTH_MAX: usize = 36;
pub const SHIELD_MAX: usize = 37;
pub const POWER: usize = 38;
pub const POSITION: usize = 39;
// These four hold what the world needs to know of a setting, and are not traced themselves.
pub const PARENT: usize = 40;
pub const BOUNDED: usize = 41;
pub const TAKERS: usize = 42;
pub const INVINCIBLE: usize = 43;
pub const OBJECT_SETTINGS: usize = 44;

// Cells of the screen record.
pub const WIDGET_SETTINGS: usize = 0;
pub const INTERPOLATORS: usize = 16;
pub const INTERPOLATOR_COUNT: usize = 32;

fn place(starts: [usize; 5], ty: Type, index: usize) -> usize {
    starts[ty as usize] + index * if ty == Type::Timer { 2 } else { 1 }
}

fn variable_at(starts: [usize; 5], offset: usize) -> (Type, usize) {
    let ty = Type::ALL[starts.iter().rposition(|start| *start <= offset).unwrap_or(0)];
    (ty, (offset - starts[ty as usize]) / if ty == Type::Timer { 2 } else { 1 })
}

pub fn global(ty: Type, index: usize) -> usize {
    GLOBALS + place(GLOBAL_STARTS, ty, index)
}

pub fn temporary(ty: Type, index: usize) -> usize {
    TEMPORARIES + place(TEMPORARY_STARTS, ty, index)
}

pub fn member(ty: Type, index: usize) -> usize {
    place(MEMBER_STARTS, ty, index)
}

pub fn global_at(cell: usize) -> (Type, usize) {
    variable_at(GLOBAL_STARTS, cell - GLOBALS)
}

pub fn member_at(offset: usize) -> (Type, usize) {
    variable_at(MEMBER_STARTS, offset)
}

pub const fn team(index: usize) -> Handle {
    (TEAMS + index * STRIDE) as Handle
}

pub const fn player(index: usize) -> Handle {
    (PLAYERS + index * STRIDE) as Handle
}

pub const fn object(index: usize) -> Handle {
    (OBJECTS + index * STRIDE) as Handle
}

/// A team's, player's or object's number among its kind.
pub fn index_of(handle: Handle) -> usize {
    let cell = handle as usize;
    (cell - [OBJECTS, PLAYERS, TEAMS].into_iter().find(|start| cell >= *start).unwrap_or(0))
        / STRIDE
}

/// What a handle is of, unless it is `none`.
pub fn type_of(handle: Handle) -> Option<Type> {
    match handle as usize {
        OBJECTS.. => Some(Type::Object),
        PLAYERS.. => Some(Type::Player),
        TEAMS.. => Some(Type::Team),
        _ => None,
    }
}
