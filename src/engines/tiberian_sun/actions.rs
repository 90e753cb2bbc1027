//! The game's 119 trigger actions: what each is called, what it takes, and how it is modelled.

use Parameter::{House, Number, Rectangle, Tag, Team, Thousandths, Trigger, Waypoint, X, Y};

use super::program::Variable;

/// One action of a trigger.
#[derive(Clone)]
pub(super) struct Action {
    pub id: i32,
    pub op: Op,
    pub number: i32,
    pub target: Target,
    /// X, Y, width and height.
    pub rectangle: [i32; 4],
    pub waypoint: i32,
}

/// What an action is aimed at.
#[derive(Clone, PartialEq)]
pub(super) enum Target {
    None,
    Team(usize),
    Trigger(usize),
    Tag(usize),
    /// An id that the map does not define.
    Missing(String),
}

/// What the model does for an action.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Op {
    /// Leaves as an `effect`, and changes nothing that a trigger can test.
    Effect,
    Win,
    Lose,
    AnnounceWin,
    AnnounceLose,
    ForceEnd,
    AllowWin,
    Enable,
    Disable,
    Force,
    DestroyTrigger,
    DestroyTag,
    Timer(TimerEdit),
    Global(bool),
    Local(bool),
    CreateTeam,
    DestroyTeam,
    Reinforce,
    ReinforceAt,
    Hunt,
    ChangeHouse,
    AllChangeHouse,
    DestroyAttached,
    SellAttached,
    DeleteAttached,
    DestroyHouse,
    GiveCredits,
    CreateBuilding,
    StormStart,
    StormStop,
    LightStep,
    LightRate,
    LightTarget,
    MeteorShower,
    RandomSound,
}

/// A change to the mission timer, by an action or an input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TimerEdit {
    Start,
    Stop,
    Add,
    Subtract,
    Set,
}

/// A field that an action reads. Editors leave junk in the others, which is kept out of traces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parameter {
    Number(&'static str),
    /// The number holds the bits of an `f32`.
    Thousandths,
    House,
    Team,
    Trigger,
    Tag,
    Waypoint,
    X(&'static str),
    Y(&'static str),
    Rectangle,
}

impl Action {
    pub fn name(&self) -> &'static str {
        row(self.id).0
    }

    pub fn parameters(&self) -> &'static [Parameter] {
        row(self.id).2
    }

    pub fn is_known(&self) -> bool {
        usize::try_from(self.id).is_ok_and(|id| id < TABLE.len())
    }

    pub fn float(&self) -> f64 {
        f32::from_bits(self.number.cast_unsigned()).into()
    }

    /// The variable that it writes, and the value.
    pub fn writes(&self) -> Option<(Variable, bool)> {
        match self.op {
            Op::Local(value) => Some((Variable::local(self.number)?, value)),
            Op::Global(value) => Some((Variable::global(self.number)?, value)),
            _ => None,
        }
    }

    /// The team that it creates or brings on.
    pub fn raises(&self) -> Option<usize> {
        match (self.op, &self.target) {
            (Op::ReinforceAt, _) if self.waypoint == -1 => None,
            (Op::CreateTeam | Op::Reinforce | Op::ReinforceAt, &Target::Team(team)) => Some(team),
            _ => None,
        }
    }
}

impl Op {
    pub fn of(id: i32) -> Self {
        row(id).1
    }
}

type Row = (&'static str, Op, &'static [Parameter]);

fn row(id: i32) -> Row {
    let known = usize::try_from(id).ok().and_then(|id| TABLE.get(id));
    known.copied().unwrap_or(("unknown_action", Op::Effect, &[]))
}

#[rustfmt::skip]
static TABLE: [Row; 119] = [
    /*   0 */ ("no_action", Op::Effect, &[]),
    /*   1 */ ("winner_is", Op::Win, &[House]),
    /*   2 */ ("loser_is", Op::Lose, &[House]),
    /*   3 */ ("production_begins", Op::Effect, &[House]),
    /*   4 */ ("create_team", Op::CreateTeam, &[Team]),
    /*   5 */ ("destroy_team", Op::DestroyTeam, &[Team]),
    /*   6 */ ("all_to_hunt", Op::Hunt, &[House]),
    /*   7 */ ("reinforce", Op::Reinforce, &[Team]),
    /*   8 */ ("drop_zone_flare", Op::Effect, &[Waypoint]),
    /*   9 */ ("fire_sale", Op::Effect, &[House]),
    /*  10 */ ("play_movie", Op::Effect, &[Number("movie")]),
    /*  11 */ ("text", Op::Effect, &[Number("text")]),
    /*  12 */ ("destroy_trigger", Op::DestroyTrigger, &[Trigger]),
    /*  13 */ ("autocreate_begins", Op::Effect, &[House]),
    /*  14 */ ("change_house", Op::ChangeHouse, &[House]),
    /*  15 */ ("allow_win", Op::AllowWin, &[]),
    /*  16 */ ("reveal_map", Op::Effect, &[]),
    /*  17 */ ("reveal_around", Op::Effect, &[Number("waypoint")]),
    /*  18 */ ("reveal_zone", Op::Effect, &[Number("waypoint")]),
    /*  19 */ ("play_sound", Op::Effect, &[Number("sound")]),
    /*  20 */ ("play_music", Op::Effect, &[Number("theme")]),
    /*  21 */ ("play_speech", Op::Effect, &[Number("speech")]),
    /*  22 */ ("force_trigger", Op::Force, &[Trigger]),
    /*  23 */ ("timer_start", Op::Timer(TimerEdit::Start), &[]),
    /*  24 */ ("timer_stop", Op::Timer(TimerEdit::Stop), &[]),
    /*  25 */ ("timer_add", Op::Timer(TimerEdit::Add), &[Number("seconds")]),
    /*  26 */ ("timer_subtract", Op::Timer(TimerEdit::Subtract), &[Number("seconds")]),
    /*  27 */ ("timer_set", Op::Timer(TimerEdit::Set), &[Number("seconds")]),
    /*  28 */ ("set_global", Op::Global(true), &[Number("global")]),
    /*  29 */ ("clear_global", Op::Global(false), &[Number("global")]),
    /*  30 */ ("auto_base_building", Op::Effect, &[Number("on")]),
    /*  31 */ ("grow_shroud", Op::Effect, &[]),
    /*  32 */ ("destroy_attached", Op::DestroyAttached, &[]),
    /*  33 */ ("one_time_superweapon", Op::Effect, &[Number("weapon")]),
    /*  34 */ ("repeating_superweapon", Op::Effect, &[Number("weapon")]),
    /*  35 */ ("preferred_target", Op::Effect, &[Number("quarry")]),
    /*  36 */ ("all_change_house", Op::AllChangeHouse, &[House]),
    /*  37 */ ("make_ally", Op::Effect, &[House]),
    /*  38 */ ("make_enemy", Op::Effect, &[House]),
    /*  39 */ ("change_zoom_level", Op::Effect, &[Number("level")]),
    /*  40 */ ("resize_view", Op::Effect, &[Rectangle]),
    /*  41 */ ("play_animation", Op::Effect, &[Number("animation"), Waypoint]),
    /*  42 */ ("explosion", Op::Effect, &[Number("weapon"), Waypoint]),
    /*  43 */ ("meteor_impact", Op::Effect, &[Number("animation"), Waypoint]),
    /*  44 */ ("ion_storm_start", Op::StormStart, &[Number("seconds")]),
    /*  45 */ ("ion_storm_stop", Op::StormStop, &[]),
    /*  46 */ ("lock_input", Op::Effect, &[]),
    /*  47 */ ("unlock_input", Op::Effect, &[]),
    /*  48 */ ("center_camera", Op::Effect, &[Number("speed"), Waypoint]),
    /*  49 */ ("zoom_in", Op::Effect, &[]),
    /*  50 */ ("zoom_out", Op::Effect, &[]),
    /*  51 */ ("reshroud_map", Op::Effect, &[]),
    /*  52 */ ("light_behavior", Op::Effect, &[Number("mode")]),
    /*  53 */ ("enable_trigger", Op::Enable, &[Trigger]),
    /*  54 */ ("disable_trigger", Op::Disable, &[Trigger]),
    /*  55 */ ("radar_event", Op::Effect, &[Number("type"), Waypoint]),
    /*  56 */ ("set_local", Op::Local(true), &[Number("local")]),
    /*  57 */ ("clear_local", Op::Local(false), &[Number("local")]),
    /*  58 */ ("meteor_shower", Op::MeteorShower, &[Number("size"), Waypoint]),
    /*  59 */ ("reduce_tiberium", Op::Effect, &[Number("waypoint")]),
    /*  60 */ ("sell_attached", Op::SellAttached, &[]),
    /*  61 */ ("turn_off_attached", Op::Effect, &[]),
    /*  62 */ ("turn_on_attached", Op::Effect, &[]),
    /*  63 */ ("apply_damage", Op::Effect, &[Number("waypoint")]),
    /*  64 */ ("small_light_flash", Op::Effect, &[Number("waypoint")]),
    /*  65 */ ("medium_light_flash", Op::Effect, &[Number("waypoint")]),
    /*  66 */ ("large_light_flash", Op::Effect, &[Number("waypoint")]),
    /*  67 */ ("announce_win", Op::AnnounceWin, &[]),
    /*  68 */ ("announce_lose", Op::AnnounceLose, &[]),
    /*  69 */ ("force_end", Op::ForceEnd, &[]),
    /*  70 */ ("destroy_tag", Op::DestroyTag, &[Tag]),
    /*  71 */ ("ambient_step", Op::LightStep, &[Thousandths]),
    /*  72 */ ("ambient_rate", Op::LightRate, &[Thousandths]),
    /*  73 */ ("ambient_light", Op::LightTarget, &[Number("level")]),
    /*  74 */ ("ai_triggers_begin", Op::Effect, &[House]),
    /*  75 */ ("ai_triggers_stop", Op::Effect, &[House]),
    /*  76 */ ("ai_trigger_team_ratio", Op::Effect, &[Number("percent")]),
    /*  77 */ ("team_aircraft_ratio", Op::Effect, &[Number("percent")]),
    /*  78 */ ("team_infantry_ratio", Op::Effect, &[Number("percent")]),
    /*  79 */ ("team_unit_ratio", Op::Effect, &[Number("percent")]),
    /*  80 */ ("reinforce_at", Op::ReinforceAt, &[Team, Waypoint]),
    /*  81 */ ("wake_attached", Op::Effect, &[]),
    /*  82 */ ("wake_sleepers", Op::Effect, &[]),
    /*  83 */ ("wake_harmless", Op::Effect, &[]),
    /*  84 */ ("wake_group", Op::Effect, &[Number("group")]),
    /*  85 */ ("vein_growth", Op::Effect, &[Number("on")]),
    /*  86 */ ("tiberium_growth", Op::Effect, &[Number("on")]),
    /*  87 */ ("ice_growth", Op::Effect, &[Number("on")]),
    /*  88 */ ("particle_animation", Op::Effect, &[Number("system"), Waypoint]),
    /*  89 */ ("remove_particle_animation", Op::Effect, &[Waypoint]),
    /*  90 */ ("lightning_strike", Op::Effect, &[Waypoint]),
    /*  91 */ ("go_berserk", Op::Effect, &[]),
    /*  92 */ ("activate_firestorm", Op::Effect, &[]),
    /*  93 */ ("deactivate_firestorm", Op::Effect, &[]),
    /*  94 */ ("ion_cannon_strike", Op::Effect, &[Waypoint]),
    /*  95 */ ("nuke_strike", Op::Effect, &[Waypoint]),
    /*  96 */ ("chemical_missile_strike", Op::Effect, &[Waypoint]),
    /*  97 */ ("toggle_train_cargo", Op::Effect, &[]),
    /*  98 */ ("sound_at_random_waypoint", Op::RandomSound, &[Number("sound")]),
    /*  99 */ ("sound_at_waypoint", Op::Effect, &[Number("sound"), Waypoint]),
    /* 100 */ ("in_game_movie", Op::Effect, &[Number("movie")]),
    /* 101 */ ("flash_team", Op::Effect, &[Team, Number("frames")]),
    /* 102 */ ("disable_speech", Op::Effect, &[]),
    /* 103 */ ("enable_speech", Op::Effect, &[]),
    /* 104 */ ("set_group", Op::Effect, &[Number("group")]),
    /* 105 */ ("talk_bubble", Op::Effect, &[Team]),
    /* 106 */ ("give_credits", Op::GiveCredits, &[House, X("amount")]),
    /* 107 */ ("enable_short_game", Op::Effect, &[]),
    /* 108 */ ("disable_short_game", Op::Effect, &[]),
    /* 109 */ ("create_building", Op::CreateBuilding, &[House, X("type"), Y("forced"), Waypoint]),
    /* 110 */ ("destroy_house", Op::DestroyHouse, &[House]),
    /* 111 */ ("make_elite", Op::Effect, &[]),
    /* 112 */ ("enable_ally_reveal", Op::Effect, &[]),
    /* 113 */ ("disable_ally_reveal", Op::Effect, &[]),
    /* 114 */ ("autosave", Op::Effect, &[]),
    /* 115 */ ("delete_attached", Op::DeleteAttached, &[]),
    /* 116 */ ("all_assign_mission", Op::Effect, &[Number("mission")]),
    /* 117 */ ("make_ally_one_way", Op::Effect, &[House]),
    /* 118 */ ("make_enemy_one_way", Op::Effect, &[House]),
];
