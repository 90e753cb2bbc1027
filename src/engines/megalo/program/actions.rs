//! The signature of every action.

use super::Param::*;
use super::Type::{self, Number, Object, Player, Team, Timer};
use super::Version::{Alpha, Beta, Mcc, Release};
use super::call::{Table, field, keyed};
use super::layout::{
    self, FIRETEAM, HEALTH, HEALTH_MAX, MONEY, POSITION, POWER, SHIELD, SHIELD_MAX,
};
use super::words::Wire::{Bits, Optional};
use super::words::*;
use super::{Action, Arg, Field, Spec};
use crate::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Does {
    Set,
    SetScore,
    SetRate,
    ResetTimer,
    EndRound,
    Random,
    /// `for_each` and `begin`, which the front ends turn into blocks.
    Nest,
    /// It happens each time that it runs, and no script can tell.
    OneOff,
    /// It has no effect in a retail build.
    Nothing,
    /// It changes how its first operand looks or behaves, until it is called again.
    Setting(Also),
    Traits,
    /// It writes, or changes by an operation, a cell of its first operand.
    Store(usize),
    /// It reads a cell of its first operand.
    Fetch(usize),
    Get(Fact),
    World(Deed),
}

/// What else there is to a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Also {
    Nothing,
    Widget,
    WidgetShown,
    Interpolator,
    Boundary,
    Pickup,
    Invincible,
    Animate,
}

/// What a getter asks of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Holder,
    Orientation,
    Speed,
    Killer,
    DamageType,
    SpecialType,
    Place,
    Spree,
    Vehicle,
    Distance,
    Weapon,
    Equipment,
    Target,
    RandomObject,
    ButtonTime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Create,
    Tunnel,
    Delete,
    Destroy,
    Attach,
    Detach,
    Seat,
    Possess,
    HandOver,
    Give,
    Drop,
    MapScript,
}

pub const OBJECT: Field = field("object", In(Object));
pub const PLAYER: Field = field("player", In(Player));
pub const TEAM: Field = field("team", In(Team));
pub const TYPE: Field = field("type", Word(&OBJECT_TYPES));
pub const FILTER: Field = field("filter", Declared(Table::Filter, Optional(4)));
const OTHER: Field = field("to", In(Object));
const TIMER: Field = field("timer", In(Timer));
const VALUE: Field = field("value", In(Number));
const ENABLED: Field = field("value", Bool);
const OPERATION: Field = field("operation", Word(&OPERATIONS));
const TARGET: Field = field("for", Word(&TARGETS));
const AUDIENCE: Field = field("for", Word(&AUDIENCES));
const WIDGET: Field = field("widget", Declared(Table::Widget, Optional(2)));
const SOUND: Field = field("sound", Word(&SOUNDS));
const TEXT: Field = field("text", Text);
const LASTING: Field = field("text", LastingText);
const PRIORITY: Field = field("priority", Word(&PRIORITIES));
const OWN_TIMER: Field = field("timer", Declared(Table::ObjectMember(Timer), Optional(2)));
const ABSOLUTE: Field = keyed("absolute_orientation", Flag);
const HAND: Field = field("slot", Word(&HANDS));
const GIVE_MODE: Field = field("slot", Word(&GIVE_MODES));
const INCIDENT: Field = field("incident", Word(&INCIDENTS));
const CAUSE: Field = field("cause", Word(&TARGETS));
const EFFECT: Field = field("effect", Word(&TARGETS));
const NUMBER_OUT: Field = field("result", Out(Number));
const PLAYER_OUT: Field = field("result", Out(Player));
const OBJECT_OUT: Field = field("result", Out(Object));
const SETTING: Does = Does::Setting(Also::Nothing);

const fn number(name: &'static str) -> Field {
    field(name, In(Number))
}

const ASSIGNMENT: &[Field] = &[field("variable", AnyOut), OPERATION, field("value", AnyIn)];

/// The assignment that a `temporary` statement makes.
pub static TEMPORARY: Spec<Does> = Spec::new("temporary", Does::Set, ASSIGNMENT);

/// How many of [`ACTIONS`] a compiled gametype can hold.
pub const COMPILED_COUNT: usize = 106;

/// In the order of their compiled numbers, from 1; then those that only early versions have.
#[rustfmt::skip]
pub static ACTIONS: [Spec<Does>; 113] = {
    use Does::*;
    [
    Spec::new("set_score", SetScore, &[OPERATION, VALUE, TARGET]).wire(&[2, 0, 1]),
    Spec::new("create_object", World(Deed::Create), &[
        TYPE, keyed("at", In(Object)), keyed("set", Out(Object)), keyed("label", FILTER.param),
        keyed("never_garbage", Flag), keyed("suppress_effect", Flag), ABSOLUTE,
        keyed("offset", Offset), keyed("variant", Word(&STRING_IDS)),
    ]).wire(&[0, 2, 1, 3, 6, 5, 4, 7, 8]),
    Spec::new("delete_object", World(Deed::Delete), &[OBJECT]),
    Spec::new("navpoint_set_visible", SETTING, &[OBJECT, AUDIENCE]),
    Spec::new("navpoint_set_icon", SETTING, &[OBJECT, field("icon", Word(&NAVPOINT_ICONS))]),
    Spec::new("navpoint_set_priority", SETTING, &[OBJECT, PRIORITY]),
    Spec::new("navpoint_set_timer", SETTING, &[OBJECT, OWN_TIMER]),
    Spec::new("navpoint_set_visible_range", SETTING, &[OBJECT, number("min"), number("max")]),
    Spec::new("set", Set, ASSIGNMENT).wire(&[0, 2, 1]),
    Spec::new("set_boundary", Setting(Also::Boundary), &[OBJECT, field("shape", Word(&SHAPES))]),
    Spec::new("apply_player_traits", Traits, &[PLAYER, field("traits", Declared(Table::Traits, Bits(4)))]),
    Spec::new("set_pickup_filter", Setting(Also::Pickup), &[OBJECT, AUDIENCE]),
    Spec::new("set_respawn_filter", SETTING, &[OBJECT, AUDIENCE]),
    Spec::new("set_fireteam_respawn_filter", SETTING, &[OBJECT, field("fireteam", Word(&FIRETEAMS))]),
    Spec::new("set_progress_bar", SETTING, &[OBJECT, AUDIENCE, OWN_TIMER]),
    Spec::new("hud_post_message", OneOff, &[TARGET, SOUND, TEXT]),
    Spec::new("timer_set_rate", SetRate, &[TIMER, field("rate", Rate)]),
    Spec::new("print_variable", OneOff, &[TEXT]),
    Spec::new("get_player_holding_object", Get(Fact::Holder), &[OBJECT, PLAYER_OUT]),
    Spec::new("for_each", Nest, &[]),
    Spec::new("end_round", EndRound, &[]),
    Spec::new("boundary_set_visible", SETTING, &[OBJECT, AUDIENCE]),
    Spec::new("object_destroy", World(Deed::Destroy), &[OBJECT, keyed("no_statistics", Flag)]),
    Spec::new("object_set_invincibility", Setting(Also::Invincible), &[OBJECT, VALUE]),
    Spec::new("random", Random, &[number("below"), NUMBER_OUT]),
    Spec::new("break_into_debugger", Nothing, &[]),
    Spec::new("object_get_orientation", Get(Fact::Orientation), &[OBJECT, NUMBER_OUT]),
    Spec::new("object_get_velocity", Get(Fact::Speed), &[OBJECT, NUMBER_OUT]),
    Spec::new("player_death_get_killing_player", Get(Fact::Killer), &[PLAYER, PLAYER_OUT]),
    Spec::new("player_death_get_damage_type", Get(Fact::DamageType), &[PLAYER, NUMBER_OUT]),
    Spec::new("player_death_get_special_type", Get(Fact::SpecialType), &[PLAYER, NUMBER_OUT]),
    Spec::new("debugging_enable_tracing", Nothing, &[ENABLED]),
    Spec::new("object_attach", World(Deed::Attach), &[OBJECT, OTHER, field("offset", Offset), ABSOLUTE]),
    Spec::new("object_detach", World(Deed::Detach), &[OBJECT]),
    Spec::new("player_get_place", Get(Fact::Place), &[PLAYER, NUMBER_OUT]),
    Spec::new("team_get_place", Get(Fact::Place), &[TEAM, NUMBER_OUT]),
    Spec::new("player_get_killing_spree_count", Get(Fact::Spree), &[PLAYER, NUMBER_OUT]),
    Spec::new("player_adjust_money", Store(MONEY), &[PLAYER, OPERATION, VALUE]),
    Spec::new("player_enable_purchases", SETTING, &[PLAYER, field("what", Purchases), VALUE]).wire(&[0, 2, 1]),
    Spec::new("player_get_vehicle", Get(Fact::Vehicle), &[PLAYER, OBJECT_OUT]),
    Spec::new("player_set_vehicle", World(Deed::Seat), &[PLAYER, OBJECT]),
    Spec::new("player_set_unit", World(Deed::Possess), &[PLAYER, OBJECT]).since(Beta),
    Spec::new("timer_reset", ResetTimer, &[TIMER]),
    Spec::new("weapon_set_pickup_priority", SETTING, &[OBJECT, field("priority", Word(&PICKUP_PRIORITIES))]),
    Spec::new("object_bounce", OneOff, &[OBJECT]),
    Spec::new("hud_widget_set_text", Setting(Also::Widget), &[WIDGET, LASTING]),
    Spec::new("hud_widget_set_value", Setting(Also::Widget), &[WIDGET, LASTING]),
    Spec::new("hud_widget_set_meter", Setting(Also::Widget), &[WIDGET, field("meter", Meter)]),
    Spec::new("hud_widget_set_icon", Setting(Also::Widget), &[WIDGET, field("icon", Word(&WIDGET_ICONS))]),
    Spec::new("hud_widget_set_visibility", Setting(Also::WidgetShown), &[WIDGET, PLAYER, ENABLED]),
    Spec::new("play_sound", OneOff, &[TARGET, keyed("immediate", Flag), SOUND]).wire(&[2, 1, 0]),
    Spec::new("object_set_scale", SETTING, &[OBJECT, field("percent", Scale)]),
    Spec::new("navpoint_set_text", SETTING, &[OBJECT, LASTING]),
    Spec::new("object_get_shield", Fetch(SHIELD), &[OBJECT, NUMBER_OUT]),
    Spec::new("object_get_health", Fetch(HEALTH), &[OBJECT, NUMBER_OUT]).since(Beta),
    Spec::new("player_set_objective", SETTING, &[PLAYER, LASTING]),
    Spec::new("player_set_objective_allegiance", SETTING, &[PLAYER, LASTING]).since(Release),
    Spec::new("player_set_objective_allegiance_icon", SETTING, &[PLAYER, field("icon", Literal(Optional(7)))]).since(Release),
    Spec::new("team_set_coop_spawning", SETTING, &[TEAM, ENABLED]),
    Spec::new("team_set_primary_respawn_object", SETTING, &[TEAM, OBJECT]),
    Spec::new("player_set_primary_respawn_object", SETTING, &[PLAYER, OBJECT]),
    Spec::new("player_get_fireteam_index", Fetch(FIRETEAM), &[PLAYER, NUMBER_OUT]),
    Spec::new("player_set_fireteam_index", Store(FIRETEAM), &[PLAYER, VALUE]),
    Spec::new("object_adjust_shield", Store(SHIELD), &[OBJECT, OPERATION, VALUE]),
    Spec::new("object_adjust_health", Store(HEALTH), &[OBJECT, OPERATION, VALUE]),
    Spec::new("object_get_distance", Get(Fact::Distance), &[OBJECT, OTHER, NUMBER_OUT]),
    Spec::new("object_adjust_maximum_shield", Store(SHIELD_MAX), &[OBJECT, OPERATION, VALUE]),
    Spec::new("object_adjust_maximum_health", Store(HEALTH_MAX), &[OBJECT, OPERATION, VALUE]),
    Spec::new("player_set_requisition_palette", SETTING, &[PLAYER, field("palette", Declared(Table::Requisition, Bits(4)))]),
    Spec::new("device_set_power", Store(POWER), &[OBJECT, VALUE]),
    Spec::new("device_get_power", Fetch(POWER), &[OBJECT, NUMBER_OUT]),
    Spec::new("device_set_position", Store(POSITION), &[OBJECT, VALUE]),
    Spec::new("device_get_position", Fetch(POSITION), &[OBJECT, NUMBER_OUT]),
    Spec::new("adjust_grenades", OneOff, &[PLAYER, field("grenade", Word(&GRENADES)), OPERATION, VALUE]),
    Spec::new("submit_incident", OneOff, &[INCIDENT, CAUSE, EFFECT]),
    Spec::new("submit_incident_with_custom_value", OneOff, &[INCIDENT, CAUSE, EFFECT, VALUE]),
    Spec::new("set_loadout_palette", SETTING, &[TARGET, field("palette", Word(&PALETTES))]).since(Release),
    Spec::new("device_set_position_track", SETTING, &[OBJECT, field("animation", Word(&STRING_IDS)), VALUE]),
    Spec::new("device_animate_position", Setting(Also::Animate), &[
        OBJECT, number("position"), number("seconds"), number("acceleration"), number("deceleration"),
    ]),
    Spec::new("device_set_position_immediate", Store(POSITION), &[OBJECT, VALUE]),
    Spec::new("saved_film_insert_marker", OneOff, &[VALUE, TEXT]),
    Spec::new("respawn_zone_enable", SETTING, &[OBJECT, VALUE]),
    Spec::new("player_get_weapon", Get(Fact::Weapon), &[PLAYER, HAND, OBJECT_OUT]).since(Beta),
    Spec::new("player_get_equipment", Get(Fact::Equipment), &[PLAYER, OBJECT_OUT]).since(Beta),
    Spec::new("object_set_never_garbage", SETTING, &[OBJECT, VALUE]).since(Beta),
    Spec::new("player_get_target_object", Get(Fact::Target), &[PLAYER, OBJECT_OUT]).since(Beta),
    Spec::new("create_tunnel", World(Deed::Tunnel), &[field("from", In(Object)), OTHER, TYPE, number("radius"), OBJECT_OUT]).since(Beta),
    Spec::new("debug_force_player_view_count", Nothing, &[VALUE]).since(Beta),
    Spec::new("player_pick_up_weapon", World(Deed::HandOver), &[PLAYER, OBJECT]).since(Beta),
    Spec::new("player_set_coop_spawning", SETTING, &[PLAYER, ENABLED]).since(Beta),
    Spec::new("object_set_orientation", SETTING, &[OBJECT, OTHER, ABSOLUTE]).since(Release),
    Spec::new("object_face_object", SETTING, &[OBJECT, OTHER, keyed("offset", Offset)]).since(Release),
    Spec::new("biped_give_weapon", World(Deed::Give), &[OBJECT, TYPE, GIVE_MODE]).since(Release),
    Spec::new("biped_drop_weapon", World(Deed::Drop), &[OBJECT, HAND, keyed("delete_on_drop", Flag)]).since(Release),
    Spec::new("set_scenario_interpolator_state", Setting(Also::Interpolator), &[number("interpolator"), VALUE]).since(Release),
    Spec::new("get_random_object", Get(Fact::RandomObject), &[FILTER, field("except", In(Object)), OBJECT_OUT]).wire(&[1, 2, 0]).since(Release),
    Spec::new("game_grief_record_custom_penalty", OneOff, &[PLAYER, VALUE]).since(Release),
    Spec::new("boundary_set_player_color", SETTING, &[OBJECT, field("player", Declared(Table::ObjectMember(Player), Optional(2)))]).since(Release),
    Spec::new("begin", Nest, &[]).since(Mcc),
    Spec::new("hs_function_call", World(Deed::MapScript), &[field("script", Unchecked(&SCRIPTS))]).since(Mcc),
    Spec::new("get_button_time", Get(Fact::ButtonTime), &[PLAYER, field("button", Word(&BUTTONS)), NUMBER_OUT]).since(Mcc),
    Spec::new("team_set_vehicle_spawning", SETTING, &[TEAM, ENABLED]).since(Mcc),
    Spec::new("player_set_vehicle_spawning", SETTING, &[PLAYER, ENABLED]).since(Mcc),
    Spec::new("set_player_respawn_vehicle", SETTING, &[TYPE, PLAYER]).since(Mcc),
    Spec::new("set_team_respawn_vehicle", SETTING, &[TYPE, TEAM]).since(Mcc),
    Spec::new("hide_object", SETTING, &[OBJECT, ENABLED]).since(Mcc),

    Spec::new("give_weapon", World(Deed::Give), &[PLAYER, TYPE, GIVE_MODE]).until(Beta),
    Spec::new("set_loadout", SETTING, &[TARGET, field("loadout", Unchecked(&PALETTES))]).until(Beta),
    Spec::new("set_loadout_palette", SETTING, &[TARGET, field("palette", Unchecked(&PALETTES))]).until(Beta),
    Spec::new("player_set_fireteam_tier", SETTING, &[PLAYER, VALUE]).until(Beta),
    Spec::new("object_set_minimap_visibility", SETTING, &[OBJECT, VALUE]).until(Alpha),
    Spec::new("object_set_minimap_priority", SETTING, &[OBJECT, PRIORITY]).until(Alpha),
    Spec::new("object_set_minimap_icon", SETTING, &[OBJECT, field("icon", Unchecked(&WIDGET_ICONS))]).until(Alpha),
    ]
};

impl Spec<Does> {
    /// Where the settings of its family start in their record, if it makes one of them.
    fn family(&self) -> Option<usize> {
        match (self.kind, self.fields.first()?.param) {
            (Does::Setting(Also::WidgetShown | Also::Interpolator), _) => None,
            (Does::Setting(Also::Widget), _) => Some(layout::WIDGET_SETTINGS),
            (Does::Setting(_) | Does::World(Deed::Attach), In(Type::Object)) => {
                Some(layout::OBJECT_SETTINGS)
            }
            (Does::Setting(_), _) => Some(layout::SIDE_SETTINGS),
            _ => None,
        }
    }

    /// The cell of its owner's record that remembers its last value.
    fn slot(&'static self) -> usize {
        if self.kind == Does::World(Deed::Detach) {
            let attach = ACTIONS.iter().find(|spec| spec.kind == Does::World(Deed::Attach));
            return attach.map_or(0, Spec::slot);
        }
        let Some(start) = self.family() else { return 0 };
        let earlier = ACTIONS.iter().take_while(|spec| !std::ptr::eq(*spec, self));
        start + earlier.filter(|spec| spec.family() == Some(start)).count()
    }

    pub fn call(&'static self, args: Vec<Arg>, location: Location) -> Action {
        Action { slot: self.slot(), ..Action::new(self, args, location) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_setting_has_a_cell_in_its_record() {
        for spec in ACTIONS.iter().filter(|spec| spec.family().is_some()) {
            let room = if spec.kind == Does::Setting(Also::Widget) { 4 } else { layout::STRIDE };
            assert!(spec.slot() < room, "{}", spec.name);
        }
    }

    #[test]
    fn the_released_versions_have_their_number_of_actions() {
        let count =
            |version| ACTIONS.iter().filter(|spec| spec.versions().contains(&version)).count();
        assert_eq!([count(Release), count(Mcc)], [98, 106]);
    }
}
